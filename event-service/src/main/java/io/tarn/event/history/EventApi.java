package io.tarn.event.history;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class EventApi implements BindableService {
    private final Endpoints endpoints;
    private final EventQueries queries;
    private final ProjectWatches projects;

    EventApi(Endpoints endpoints, EventQueries queries, ProjectWatches projects) {
        this.endpoints = endpoints;
        this.queries = queries;
        this.projects = projects;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(EventServiceGrpc.getServiceDescriptor())
                .unary(EventServiceGrpc.getListEventsMethod(), queries::list)
                .serverStream(EventServiceGrpc.getWatchEventsMethod(), queries::watch)
                .serverStream(
                        EventServiceGrpc.getWatchProjectEventsMethod(), (call, request) -> projects.watch(request))
                .build();
    }
}
