package io.tarn.gateway;

import static org.awaitility.Awaitility.await;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.contracts.Contracts;
import io.tarn.internal.v1.AuditIntakeServiceGrpc;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseResponse;
import io.tarn.internal.v1.RecordAuditResponse;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Endpoints;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import io.vertx.grpc.server.GrpcServiceBridge;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** The four services, on the transport and the kit that the real ones use, answering what each test tells them to. */
@Singleton
final class FakeServices {
    private static final List<Owner> OWNERS =
            List.of(Owner.POOL_SERVICE, Owner.NODE_SERVICE, Owner.JOB_SERVICE, Owner.EVENT_SERVICE);

    private final Map<String, Endpoints.StreamingUseCase<Message, Message>> answers = new ConcurrentHashMap<>();
    private final List<Received> received = new CopyOnWriteArrayList<>();
    private final Map<Owner, HttpServer> servers = new ConcurrentHashMap<>();
    private final Vertx vertx;
    private final Config config;
    private final GrpcServer grpc;

    FakeServices(Vertx vertx, Config config, Endpoints endpoints) {
        this.vertx = vertx;
        this.config = config;
        this.grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(8 << 20));
        Stream.concat(
                        Contracts.publicServices().stream(),
                        Stream.of(
                                SeatClosingServiceGrpc.getServiceDescriptor(),
                                AuditIntakeServiceGrpc.getServiceDescriptor(),
                                NodeWatchServiceGrpc.getServiceDescriptor()))
                .forEach(service -> {
                    Endpoints.Builder builder = endpoints.of(service);
                    service.getMethods().forEach(method -> bind(builder, method));
                    GrpcServiceBridge.bridge(builder.build()).bind(grpc);
                });
    }

    static Pool pool(String project, String name, long version) {
        return Pool.newBuilder()
                .setProject(project)
                .setName(name)
                .setId("id-" + name)
                .setVersion(version)
                .setState(Pool.State.RUNNING)
                .build();
    }

    /** All four are up, and every pool exists at version 1. */
    void reset() {
        answers.clear();
        received.clear();
        answer(AuditIntakeServiceGrpc.getRecordAuditMethod(), records -> RecordAuditResponse.getDefaultInstance());
        answer(NodeWatchServiceGrpc.getPulseMethod(), pulse -> PulseResponse.getDefaultInstance());
        answer(PoolServiceGrpc.getGetPoolMethod(), (GetPoolRequest get) -> pool(get.getProject(), get.getPool(), 1));
        OWNERS.forEach(this::start);
    }

    /** A port can stay taken for a moment after its server has closed. */
    void start(Owner owner) {
        await().pollDelay(Duration.ZERO).ignoreExceptions().untilAsserted(() -> listen(owner));
    }

    private void listen(Owner owner) {
        String address =
                config.getValue("tarn." + owner.name().toLowerCase(Locale.ROOT).replace('_', '-'), String.class);
        servers.computeIfAbsent(
                owner,
                down -> vertx.createHttpServer(new HttpServerOptions()
                                .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(10_000))
                                .setHttp2ConnectionWindowSize(256 << 20)
                                .setHttp2RstFloodMaxRstFramePerWindow(10_000))
                        .requestHandler(grpc)
                        .listen(Integer.parseInt(address.substring(address.indexOf(':') + 1)), "127.0.0.1")
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join());
    }

    void stop(Owner owner) {
        servers.remove(owner).close().toCompletionStage().toCompletableFuture().join();
    }

    <Q, R> void answer(MethodDescriptor<Q, R> method, Function<Q, R> reply) {
        stream(method, (call, request, rest) -> Multi.createFrom().item(() -> reply.apply(request)));
    }

    void refuse(MethodDescriptor<?, ?> method, Throwable refusal) {
        stream(method, (call, request, rest) -> Multi.createFrom().failure(refusal));
    }

    @SuppressWarnings("unchecked")
    <Q, R> void stream(MethodDescriptor<Q, R> method, Endpoints.StreamingUseCase<Q, R> replies) {
        answers.put(method.getFullMethodName(), (Endpoints.StreamingUseCase<Message, Message>) replies);
    }

    List<Received> received(MethodDescriptor<?, ?> method) {
        return received.stream()
                .filter(each -> each.call().method().equals(method.getFullMethodName()))
                .toList();
    }

    @SuppressWarnings("unchecked")
    private void bind(Endpoints.Builder builder, MethodDescriptor<?, ?> any) {
        MethodDescriptor<Message, Message> method = (MethodDescriptor<Message, Message>) any;
        switch (method.getType()) {
            case UNARY -> builder.unary(method, this::runOnce);
            case SERVER_STREAMING ->
                builder.serverStream(
                        method,
                        (call, request) -> run(call, request, Multi.createFrom().empty()));
            default -> builder.clientStream(method, this::run);
        }
    }

    private Uni<Message> runOnce(Call call, Message request) {
        return run(call, request, Multi.createFrom().empty()).toUni();
    }

    private Multi<Message> run(Call call, Message first, Multi<Message> rest) {
        received.add(new Received(call, first));
        return answers.get(call.method()).run(call, first, rest);
    }

    record Received(Call call, Message request) {}
}
