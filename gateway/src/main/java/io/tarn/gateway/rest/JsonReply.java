package io.tarn.gateway.rest;

import com.google.protobuf.Message;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.tarn.gateway.wire.Replies;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;

/** One reply, sent when the call has succeeded. */
final class JsonReply implements Replies.Format {
    private final Exchange exchange;
    private String held = "";

    JsonReply(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public Future<Void> write(Message reply) {
        held = Json.print(reply);
        return Future.succeededFuture();
    }

    @Override
    public void end() {
        exchange.response().putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
        exchange.end(Buffer.buffer(held + "\n"));
    }

    @Override
    public void refuse(Refusal refusal) {
        Problem.of(refusal).send(exchange);
    }
}
