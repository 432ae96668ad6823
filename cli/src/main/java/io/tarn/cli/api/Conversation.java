package io.tarn.cli.api;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/** A call that streams both ways. A reply is asked for when the last has been taken. One thread reads, and any sends. */
public final class Conversation<Q, R> implements AutoCloseable {
    private final ClientCall<Q, R> call;
    private final BlockingQueue<Supplier<Optional<R>>> replies = new LinkedBlockingQueue<>();
    private Optional<R> first = Optional.empty();
    private boolean sending = true;

    private Conversation(ClientCall<Q, R> call) {
        this.call = call;
    }

    /** Waits for the first reply, or throws the refusal. */
    static <Q, R> Conversation<Q, R> begin(ClientCall<Q, R> call, Q request) {
        Conversation<Q, R> conversation = new Conversation<>(call);
        call.start(conversation.new Listener(), new Metadata());
        call.sendMessage(request);
        conversation.first = Optional.of(conversation
                .next()
                .orElseThrow(() -> Status.UNAVAILABLE
                        .withDescription("The call ended without an answer.")
                        .asRuntimeException()));
        return conversation;
    }

    /** Empty at the end, after which it must not be called again. */
    public Optional<R> next() {
        Optional<R> held = first;
        first = Optional.empty();
        return held.or(() -> {
            call.request(1);
            return Uninterruptibles.takeUninterruptibly(replies).get();
        });
    }

    /** Never waits. Does nothing once the conversation is closed. */
    public synchronized void send(Q request) {
        if (sending) {
            call.sendMessage(request);
        }
    }

    public synchronized void endRequests() {
        if (sending) {
            sending = false;
            call.halfClose();
        }
    }

    @Override
    public synchronized void close() {
        sending = false;
        call.cancel("The caller has left.", null);
    }

    private final class Listener extends ClientCall.Listener<R> {
        @Override
        public void onMessage(R reply) {
            replies.add(() -> Optional.of(reply));
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            replies.add(() -> {
                if (!status.isOk()) {
                    throw status.asRuntimeException(trailers);
                }
                return Optional.empty();
            });
        }
    }
}
