package io.tarn.gateway.wire;

import io.netty.handler.codec.http2.Http2Error;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.Messages;
import io.tarn.kit.api.Trace;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;

/** One request and its response, over REST or gRPC. For use on the request's event loop. */
public final class Exchange {
    public static final String TRACE_ID = "tarn-trace-id";

    /** How long a caller who has been answered may go on sending. Many read no reply until they have finished. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private final HttpServerRequest request;
    private final Vertx vertx = Vertx.currentContext().owner();
    private final ByteReader body = new ByteReader();
    private final Trace trace;
    private boolean awaitsContinue;

    public Exchange(HttpServerRequest request) {
        this.request = request;
        this.trace = Trace.from(request.getHeader(Headers.TRACEPARENT.name()));
        this.awaitsContinue = request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
        request.response().putHeader(TRACE_ID, trace.id());
        // The body of a request that breaks off never ends. Replies hears of the break, and cancels the call.
        body.attach(request);
    }

    public static Refusal tooLarge() {
        return Refusal.overLimit("bytes (4 MiB) a request", Messages.LARGEST_REQUEST_BYTES);
    }

    public HttpServerRequest request() {
        return request;
    }

    public HttpServerResponse response() {
        return request.response();
    }

    public Trace trace() {
        return trace;
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Tells a caller who waits for leave to send the body that it is wanted. */
    public ByteReader body() {
        if (awaitsContinue) {
            awaitsContinue = false;
            response().writeContinue();
        }
        return body;
    }

    /** Completes once the last byte has left, or never will. */
    public Future<Void> end(Buffer last) {
        if (awaitsContinue && request.version() != HttpVersion.HTTP_2) {
            // The body may now never come, so the next request could not be told from it.
            response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        // With no empty data frame, so that a gRPC status can be the whole response.
        Future<Void> sent = last.length() == 0 ? response().end() : response().end(last);
        dropBody();
        if (!body.hasEnded()) {
            vertx.setTimer(LINGER.toMillis(), timer -> {
                if (!body.hasEnded()) {
                    cut(Http2Error.NO_ERROR);
                }
            });
        }
        return sent;
    }

    /** Ends the response so that the caller cannot take it for a whole one. */
    public void abort() {
        dropBody();
        cut(Http2Error.INTERNAL_ERROR);
    }

    private void dropBody() {
        body.fail(new Refusal(Reason.UNAVAILABLE, "The call is over."));
    }

    private void cut(Http2Error cause) {
        if (request.version() != HttpVersion.HTTP_2) {
            request.connection().close();
        } else if (!response().closed()) {
            response().reset(cause.code());
        }
    }
}
