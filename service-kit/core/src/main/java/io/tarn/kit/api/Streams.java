package io.tarn.kit.api;

import static java.util.Objects.requireNonNull;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins gRPC's streams to Mutiny's so that the slower side sets the pace, and nothing piles up in memory. */
final class Streams {
    private Streams() {}

    /** Must be called before the method that gRPC handed {@code out} returns. */
    static <T> void send(Multi<T> replies, ServerCallStreamObserver<T> out, Function<Throwable, Refusal> explain) {
        replies.subscribe(new Sender<>(out, explain));
    }

    /**
     * Writes to the call being started. Replies can come from any thread, and must be written on its event loop. What comes
     * after the caller has gone is dropped.
     */
    static Executor writer() {
        Context context = Vertx.currentContext();
        BooleanSupplier closed = Hangups.closure();
        return write -> context.runOnContext(ignored -> {
            if (!closed.getAsBoolean()) {
                write.run();
            }
        });
    }

    /** The client's messages, each asked of the transport when the one before it has been taken. */
    static final class Receiver<T> implements StreamObserver<T> {
        private final UnicastProcessor<T> received = UnicastProcessor.create();
        private final ServerCallStreamObserver<?> call;

        Receiver(ServerCallStreamObserver<?> call) {
            this.call = call;
            call.disableAutoRequest();
            call.request(1);
        }

        Multi<T> messages() {
            return received.invoke(() -> call.request(1));
        }

        @Override
        public void onNext(T message) {
            received.onNext(message);
        }

        @Override
        public void onError(Throwable failure) {
            received.onError(new Refusal(
                    Reason.UNAVAILABLE,
                    "The stream broke: " + Status.fromThrowable(failure).getCode()));
        }

        @Override
        public void onCompleted() {
            received.onComplete();
        }
    }

    private static final class Sender<T> implements Flow.Subscriber<T> {
        private final ServerCallStreamObserver<T> out;
        private final Function<Throwable, Refusal> explain;
        private final Executor writer = writer();
        private final AtomicBoolean waitingForRoom = new AtomicBoolean();
        private volatile Flow.@Nullable Subscription subscription;

        Sender(ServerCallStreamObserver<T> out, Function<Throwable, Refusal> explain) {
            this.out = out;
            this.explain = explain;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            this.subscription = subscription;
            out.setOnCancelHandler(subscription::cancel);
            Hangups.onHangup(subscription::cancel);
            out.setOnReadyHandler(this::askIfRoom);
            subscription.request(1);
        }

        @Override
        public void onNext(T reply) {
            writer.execute(() -> {
                out.onNext(reply);
                waitingForRoom.set(true);
                askIfRoom();
            });
        }

        private void askIfRoom() {
            if (out.isReady() && waitingForRoom.compareAndSet(true, false)) {
                requireNonNull(subscription).request(1);
            }
        }

        @Override
        public void onError(Throwable failure) {
            Refusal refusal = explain.apply(failure);
            writer.execute(() -> out.onError(refusal.toGrpc()));
        }

        @Override
        public void onComplete() {
            writer.execute(out::onCompleted);
        }
    }
}
