package io.tarn.event.prometheus;

import com.google.protobuf.ByteString;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.MetricsPiece;
import io.tarn.api.v1.MetricsServiceGrpc;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.SeriesNames;
import io.tarn.event.usage.LatestReadings;
import io.tarn.kit.api.Endpoints;
import java.util.List;

@GrpcService
final class MetricsApi implements BindableService {
    private final Endpoints endpoints;
    private final LatestReadings latest;

    MetricsApi(Endpoints endpoints, LatestReadings latest) {
        this.endpoints = endpoints;
        this.latest = latest;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(MetricsServiceGrpc.getServiceDescriptor())
                .serverStream(
                        MetricsServiceGrpc.getScrapeProjectMethod(),
                        (call, request) -> scrape(latest.ofProject(request.getProject()), request.getNames()))
                .serverStream(
                        MetricsServiceGrpc.getScrapeAllMethod(),
                        (call, request) -> scrape(latest.all(), request.getNames()))
                .build();
    }

    private static Multi<MetricsPiece> scrape(List<NodeReading> readings, SeriesNames names) {
        return Multi.createFrom()
                .iterable(Exposition.of(readings, names))
                .map(piece -> MetricsPiece.newBuilder()
                        .setData(ByteString.copyFromUtf8(piece.get()))
                        .build());
    }
}
