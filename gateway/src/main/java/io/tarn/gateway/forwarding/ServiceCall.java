package io.tarn.gateway.forwarding;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.Status;
import io.grpc.protobuf.StatusProto;
import io.netty.handler.codec.http2.Http2Error;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.api.Messages;
import io.tarn.gateway.wire.ByteReader;
import io.tarn.gateway.wire.GrpcFrames;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One gRPC call to a service, read as its replies. For use on the event loop that made it. */
final class ServiceCall implements Messages {
    private static final int LARGEST_REPLY_BYTES = 64 * 1024 * 1024;

    private final ApiMethod method;
    private final Context context = Vertx.currentContext();
    private final ByteReader body = new ByteReader();
    private final GrpcFrames replies;
    private @Nullable HttpClientRequest request;
    private @Nullable HttpClientResponse response;
    private boolean allSent;
    private boolean closed;

    ServiceCall(ApiMethod method) {
        this.method = method;
        this.replies = new GrpcFrames(
                body,
                method.reply(),
                LARGEST_REPLY_BYTES,
                () -> Refusal.overLimit("bytes a reply. Ask for a smaller page", LARGEST_REPLY_BYTES));
    }

    static Refusal unavailable(Owner owner) {
        String service = Services.name(owner);
        return new Refusal(Reason.UNAVAILABLE, service + " does not answer. Try again, with the same idempotency key.")
                .with("service", service);
    }

    /** @param rest null if {@code first} is the only request */
    void start(Future<HttpClientRequest> connecting, CallHeaders headers, Message first, @Nullable Messages rest) {
        connecting.onComplete(connected -> send(connected, headers, first, rest), this::broke);
    }

    private void send(HttpClientRequest connected, CallHeaders headers, Message first, @Nullable Messages rest) {
        request = connected;
        connected.exceptionHandler(this::broke).response().onComplete(this::receive, this::broke);
        connected.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, GrpcFrames.CONTENT_TYPE);
        headers.writeTo(connected.putHeader("te", "trailers").headers());
        if (closed) {
            // Only a stream that was opened gives its place on the connection back.
            connected.sendHead();
            connected.reset(Http2Error.CANCEL.code());
        } else if (rest == null) {
            allSent = true;
            connected.end(GrpcFrames.frame(first));
        } else {
            relay(connected, Optional.of(first), rest);
        }
    }

    private void relay(HttpClientRequest to, Optional<Message> message, Messages rest) {
        if (closed) {
            return;
        }
        if (message.isEmpty()) {
            allSent = true;
            to.end();
            return;
        }
        // By way of the loop's queue, or a run of small messages would nest ever deeper on the stack.
        to.write(GrpcFrames.frame(message.get()))
                .onSuccess(sent -> context.runOnContext(
                        turn -> rest.next().subscribe().with(next -> relay(to, next, rest), this::stop)));
    }

    private void receive(HttpClientResponse answered) {
        response = answered;
        answered.exceptionHandler(this::broke);
        if (answered.statusCode() == 200) {
            body.attach(answered);
        } else {
            stop(unavailable(method.owner()));
        }
    }

    @Override
    public Uni<Optional<Message>> next() {
        return replies.next().invoke(reply -> {
            if (reply.isEmpty()) {
                requireSuccess(requireNonNull(response));
            }
        });
    }

    private void requireSuccess(HttpClientResponse ended) {
        MultiMap trailers = ended.headers().contains(GrpcFrames.STATUS) ? ended.headers() : ended.trailers();
        String code = trailers.get(GrpcFrames.STATUS);
        if ("0".equals(code)) {
            return;
        }
        String details = trailers.get(GrpcFrames.DETAILS);
        if (details == null) {
            throw code == null || code.equals("14")
                    ? unavailable(method.owner())
                    : new IllegalStateException("gRPC status " + code + ": " + trailers.get(GrpcFrames.MESSAGE));
        }
        try {
            RuntimeException failure = StatusProto.toStatusRuntimeException(
                    Status.parseFrom(Base64.getDecoder().decode(details)));
            throw Refusal.in(failure).orElseThrow(() -> failure);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("gRPC status " + code + " came with unreadable details", e);
        }
    }

    private void broke(Throwable cause) {
        if (!body.hasEnded()) {
            stop(unavailable(method.owner()));
        }
    }

    /** Cancels the call, and fails its replies. */
    void stop(Throwable cause) {
        if (!closed) {
            body.fail(cause);
            close();
        }
    }

    /** Cancels the call, unless both sides have finished. */
    void close() {
        if (!closed) {
            closed = true;
            HttpClientRequest open = request;
            if (open != null && !(allSent && body.hasEnded())) {
                // On a broken connection a reset fails all of its other calls, whose own resets would nest in this one.
                context.runOnContext(turn -> open.reset(Http2Error.CANCEL.code()));
            }
        }
    }
}
