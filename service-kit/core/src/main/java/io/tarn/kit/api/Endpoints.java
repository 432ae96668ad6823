package io.tarn.kit.api;

import com.google.protobuf.Message;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Permission;
import io.tarn.contracts.Contracts;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.access.Tokens;
import io.tarn.kit.telemetry.Spans;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Binds use cases to gRPC methods. Before a use case runs, the caller's token is verified and the permission that the
 * contracts declare is checked; whatever it throws reaches the caller as a typed error.
 */
@Singleton
public final class Endpoints {
    private static final Logger LOG = Logger.getLogger(Endpoints.class);

    private final Tokens tokens;
    private final Spans spans;
    private final AtomicInteger openStreams = new AtomicInteger();

    Endpoints(Tokens tokens, MeterRegistry metrics, Spans spans) {
        this.spans = spans;
        metrics.gauge("tarn.streams.open", openStreams);
        this.tokens = tokens;
    }

    public Builder of(ServiceDescriptor service) {
        return new Builder(service);
    }

    private Uni<Call> admit(MethodDescriptor<?, ?> method, Metadata headers, Trace trace, Message request) {
        Permission permission = Contracts.permission(Contracts.describe(method));
        Uni<Caller> identified = Access.needsToken(permission)
                ? tokens.verify(headers.get(Headers.AUTHORIZATION), permission)
                : Uni.createFrom().item(Caller.ANONYMOUS);
        return identified.map(caller -> {
            Access.decide(caller, permission, Requests.field(request, "project"))
                    .orThrow();
            Requests.check(request);
            Call call = new Call(
                    method.getFullMethodName(),
                    caller,
                    trace,
                    Requests.idempotencyKey(headers.get(Headers.IDEMPOTENCY_KEY)),
                    PoolSeen.parse(headers.get(Headers.POOL_SEEN)));
            trace.log(() -> LOG.debugf("%s called by %s", call.method(), caller.name()));
            return call;
        });
    }

    private <R> void send(Multi<R> replies, ServerCallStreamObserver<R> out, Function<Throwable, Refusal> explain) {
        openStreams.incrementAndGet();
        Streams.send(replies.onTermination().invoke(openStreams::decrementAndGet), out, explain);
    }

    public final class Builder {
        private final ServiceDescriptor service;
        private final Map<String, io.grpc.ServerMethodDefinition<?, ?>> bound = new HashMap<>();

        private Builder(ServiceDescriptor service) {
            this.service = service;
        }

        public <Q extends Message, R> Builder unary(
                MethodDescriptor<Q, R> method, BiFunction<Call, Q, Uni<R>> useCase) {
            return bind(
                    method,
                    (headers, trace) -> ServerCalls.asyncUnaryCall((request, out) -> {
                        ((ServerCallStreamObserver<R>) out).setOnCancelHandler(() -> {});
                        Executor writer = Streams.writer();
                        admit(method, headers, trace, request)
                                .chain(call -> useCase.apply(call, request))
                                .subscribe()
                                .with(
                                        reply -> writer.execute(() -> {
                                            out.onNext(reply);
                                            out.onCompleted();
                                        }),
                                        failure -> {
                                            Refusal refusal =
                                                    explain(method, trace).apply(failure);
                                            writer.execute(() -> out.onError(refusal.toGrpc()));
                                        });
                    }));
        }

        public <Q extends Message, R> Builder serverStream(
                MethodDescriptor<Q, R> method, BiFunction<Call, Q, Multi<R>> useCase) {
            return bind(
                    method,
                    (headers, trace) -> ServerCalls.asyncServerStreamingCall((request, out) -> send(
                            admit(method, headers, trace, request)
                                    .onItem()
                                    .transformToMulti(call -> useCase.apply(call, request)),
                            (ServerCallStreamObserver<R>) out,
                            explain(method, trace))));
        }

        /**
         * For a method whose client streams, whether or not the server does. The permission is checked against the
         * first message, and the use case is given that one and the rest.
         */
        public <Q extends Message, R> Builder clientStream(
                MethodDescriptor<Q, R> method, StreamingUseCase<Q, R> useCase) {
            return bind(
                    method,
                    (headers, trace) -> ServerCalls.asyncBidiStreamingCall(out -> {
                        ServerCallStreamObserver<R> replies = (ServerCallStreamObserver<R>) out;
                        Streams.Receiver<Q> receiver = new Streams.Receiver<>(replies);
                        CompletableFuture<Q> first = new CompletableFuture<>();
                        send(
                                Uni.createFrom()
                                        .completionStage(first)
                                        .onItem()
                                        .transformToMulti(request -> admit(method, headers, trace, request)
                                                .onItem()
                                                .transformToMulti(
                                                        call -> useCase.run(call, request, receiver.messages()))),
                                replies,
                                explain(method, trace));
                        return new FirstApart<>(first, receiver, replies);
                    }));
        }

        /** A method that was not bound answers UNIMPLEMENTED. */
        public ServerServiceDefinition build() {
            ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service);
            for (MethodDescriptor<?, ?> method : service.getMethods()) {
                definition.addMethod(bound.computeIfAbsent(method.getFullMethodName(), name -> unimplemented(method)));
            }
            return definition.build();
        }

        private <Q, R> Builder bind(
                MethodDescriptor<Q, R> method, BiFunction<Metadata, Trace, ServerCallHandler<Q, R>> handler) {
            bound.put(method.getFullMethodName(), io.grpc.ServerMethodDefinition.create(method, (call, headers) -> {
                Trace trace = Trace.from(headers.get(Headers.TRACEPARENT));
                return handler.apply(headers, trace).startCall(spans.around(call, trace), headers);
            }));
            return this;
        }
    }

    private static <Q, R> io.grpc.ServerMethodDefinition<Q, R> unimplemented(MethodDescriptor<Q, R> method) {
        return io.grpc.ServerMethodDefinition.create(method, (call, headers) -> {
            call.close(Status.UNIMPLEMENTED.withDescription("Call this method through the gateway."), new Metadata());
            return new io.grpc.ServerCall.Listener<>() {};
        });
    }

    private static Function<Throwable, Refusal> explain(MethodDescriptor<?, ?> method, Trace trace) {
        return failure -> Failures.explain(failure, method.getFullMethodName(), trace);
    }

    @FunctionalInterface
    public interface StreamingUseCase<Q, R> {
        Multi<R> run(Call call, Q first, Multi<Q> rest);
    }

    private record FirstApart<Q>(CompletableFuture<Q> first, StreamObserver<Q> rest, ServerCallStreamObserver<?> call)
            implements StreamObserver<Q> {
        @Override
        public void onNext(Q message) {
            if (first.complete(message)) {
                call.request(1);
            } else {
                rest.onNext(message);
            }
        }

        @Override
        public void onError(Throwable failure) {
            rest.onError(failure);
        }

        @Override
        public void onCompleted() {
            first.completeExceptionally(Refusal.invalid("The stream", "must have at least one message."));
            rest.onCompleted();
        }
    }
}
