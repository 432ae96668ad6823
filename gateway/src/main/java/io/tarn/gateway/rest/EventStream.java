package io.tarn.gateway.rest;

import com.google.protobuf.Message;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.tarn.gateway.wire.Replies;
import io.tarn.kit.api.Requests;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;

/** Replies as server-sent events. The status line waits for the first thing to send, so that it can be a refusal's. */
final class EventStream implements Replies.Format {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    private final Exchange exchange;
    private final long keepAlive;

    EventStream(Exchange exchange) {
        this.exchange = exchange;
        this.keepAlive =
                exchange.vertx().setPeriodic(KEEP_ALIVE.toMillis(), fired -> opened().write(": keep-alive\n\n"));
    }

    @Override
    public Future<Void> write(Message reply) {
        String cursor = Requests.field(reply, "cursor");
        return opened().write((cursor.isEmpty() ? "" : "id: " + cursor + "\n") + "data: " + Json.print(reply) + "\n\n");
    }

    @Override
    public void end() {
        endWith("end", "{}");
    }

    @Override
    public void refuse(Refusal refusal) {
        if (exchange.response().headWritten()) {
            endWith("error", Problem.of(refusal).body(exchange.trace()).encode());
        } else {
            abandon();
            Problem.of(refusal).send(exchange);
        }
    }

    @Override
    public void abandon() {
        exchange.vertx().cancelTimer(keepAlive);
    }

    private void endWith(String event, String data) {
        abandon();
        opened();
        exchange.end(Buffer.buffer("event: " + event + "\ndata: " + data + "\n\n"));
    }

    private HttpServerResponse opened() {
        HttpServerResponse response = exchange.response();
        return response.headWritten()
                ? response
                : response.setChunked(true)
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    }
}
