package io.tarn.cli.api;

import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.tarn.agent.session.Trust;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls the public gRPC API, signed and retried. A call that the server refuses throws gRPC's own exception, which
 * {@code Refusal.in} reads. Safe for use by several threads.
 */
public final class Api implements AutoCloseable {
    private static final Duration NOT_AT_ALL = Duration.ofSeconds(-1);
    private static final Duration BRIEFLY = Duration.ofSeconds(3);
    private static final Duration THROUGH_A_RESTART = Duration.ofMinutes(30);
    private static final long DEADLINE_SECONDS = 60;

    private final Caller caller;
    private final Shell shell;
    private final Trust trust;
    private final ManagedChannel channel;

    public Api(Caller caller, Shell shell) {
        this(caller, shell, new Pins(shell).of(caller.address()));
    }

    public Api(Caller caller, Shell shell, Trust trust) {
        this.caller = caller;
        this.shell = shell;
        this.trust = trust;
        Address address = caller.address();
        this.channel = OkHttpChannelBuilder.forAddress(
                        address.host(),
                        address.port(),
                        address.secure() ? trust.channelCredentials() : InsecureChannelCredentials.create())
                .userAgent("tarn")
                .disableRetry()
                .keepAliveTime(1, TimeUnit.MINUTES)
                .maxInboundMessageSize(256 << 20)
                .build();
    }

    public Address address() {
        return caller.address();
    }

    public Trust trust() {
        return trust;
    }

    public <Q, R> R read(MethodDescriptor<Q, R> method, Q request) {
        return retrying(BRIEFLY).run(() -> unary(method, request, null));
    }

    /** As {@link #read}, but waits for an installation that is restarting. */
    public <Q, R> R readPatiently(MethodDescriptor<Q, R> method, Q request) {
        return retrying(THROUGH_A_RESTART).announced().run(() -> unary(method, request, null));
    }

    /** Every page of a list, as one reply. */
    public <Q extends Message, R extends Message> R list(MethodDescriptor<Q, R> method, Q request) {
        return list(method, request, Integer.MAX_VALUE);
    }

    /** The first items of a list, as one reply whose page token leads on from them. */
    public <Q extends Message, R extends Message> R list(MethodDescriptor<Q, R> method, Q request, int limit) {
        return Pages.gather(request, limit, page -> read(method, page));
    }

    /** The first items of several lists, one after another. Only the reply to a single request has a page token. */
    public <Q extends Message, R extends Message> R listEach(
            MethodDescriptor<Q, R> method, List<Q> requests, R none, int limit) {
        return requests.size() == 1
                ? list(method, requests.get(0), limit)
                : Pages.join(requests, none, limit, (request, wanted) -> list(method, request, wanted));
    }

    /** A create or an action, under an idempotency key of its own. */
    public <Q, R> R change(MethodDescriptor<Q, R> method, Q request) {
        return change(method, request, newKey());
    }

    public <Q, R> R change(MethodDescriptor<Q, R> method, Q request, String idempotencyKey) {
        return retrying(BRIEFLY).run(() -> unary(method, request, idempotencyKey));
    }

    /** A create that makes its own call, and starts again from its beginning at each attempt. */
    public <R> R change(String idempotencyKey, Function<Channel, R> attempt) {
        return retrying(BRIEFLY).run(() -> attempt.apply(signed(idempotencyKey)));
    }

    /** Reads a stream that cannot be resumed: it is retried only until its first message has come. */
    public <Q, R> void download(MethodDescriptor<Q, R> method, Q request, Consumer<Iterator<R>> reader) {
        cancellingAfter(() -> reader.accept(retrying(BRIEFLY).run(() -> {
            Iterator<R> messages = open(method, request);
            var unused = messages.hasNext();
            return messages;
        })));
    }

    /** Reads a stream to its end. After a break it asks for the request again, which should carry the last cursor. */
    public <Q, R> void follow(MethodDescriptor<Q, R> method, Supplier<Q> request, Consumer<R> reader) {
        Retrying retrying = retrying(THROUGH_A_RESTART).announced();
        cancellingAfter(() -> retrying.run(() -> {
            open(method, request.get()).forEachRemaining(message -> {
                retrying.progressed();
                reader.accept(message);
            });
            return true;
        }));
    }

    /** Returns once the first reply has come. A break is never retried, as the call may have taken effect. */
    public <Q, R> Conversation<Q, R> converse(MethodDescriptor<Q, R> method, Q first) {
        return retrying(NOT_AT_ALL)
                .run(() -> Conversation.begin(signed(null).newCall(method, CallOptions.DEFAULT), first));
    }

    public static boolean isRefusal(Throwable failure, Reason reason) {
        return Refusal.in(failure).filter(refusal -> refusal.reason() == reason).isPresent();
    }

    public static String newKey() {
        return UUID.randomUUID().toString();
    }

    private Retrying retrying(Duration patience) {
        return new Retrying(caller, shell, patience, channel::resetConnectBackoff);
    }

    private <Q, R> R unary(MethodDescriptor<Q, R> method, Q request, @Nullable String idempotencyKey) {
        Channel signed = signed(idempotencyKey);
        CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
        return ClientCalls.blockingUnaryCall(signed, method, options, request);
    }

    private <Q, R> Iterator<R> open(MethodDescriptor<Q, R> method, Q request) {
        return ClientCalls.blockingServerStreamingCall(signed(null), method, CallOptions.DEFAULT, request);
    }

    /** Ends the calls that a reader left open. */
    private static void cancellingAfter(Runnable calls) {
        try (Context.CancellableContext context = Context.current().withCancellation()) {
            context.run(calls);
        }
    }

    private Channel signed(@Nullable String idempotencyKey) {
        Metadata headers = new Metadata();
        caller.token().ifPresent(token -> headers.put(Headers.AUTHORIZATION, "Bearer " + token));
        if (idempotencyKey != null) {
            headers.put(Headers.IDEMPOTENCY_KEY, idempotencyKey);
        }
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    @Override
    public void close() {
        channel.shutdownNow();
        try {
            // The JVM's exit stalls for a third of a second on any thread that is still reading a socket.
            channel.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
