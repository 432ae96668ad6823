package io.tarn.gateway.rest;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.tarn.api.v1.LogPiece;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.tarn.gateway.wire.Replies;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.Function;

/** Replies as the bytes that they carry. Nothing can follow those to say that they fell short, so a failure aborts. */
final class RawReply implements Replies.Format {
    private final Exchange exchange;
    private final String type;
    private final Function<Message, ByteString> content;

    private RawReply(Exchange exchange, String type, Function<Message, ByteString> content) {
        this.exchange = exchange;
        this.type = type;
        this.content = content;
    }

    static RawReply ofField(Exchange exchange, String type, FieldDescriptor field) {
        return new RawReply(exchange, type, reply -> (ByteString) reply.getField(field));
    }

    static RawReply ofLog(Exchange exchange) {
        return new RawReply(exchange, "text/plain; charset=utf-8", reply -> text((LogPiece) reply));
    }

    private static ByteString text(LogPiece piece) {
        return piece.getOmittedBytes() == 0
                ? piece.getData()
                : ByteString.copyFromUtf8("\n[" + piece.getOmittedBytes() + " bytes left out]\n")
                        .concat(piece.getData());
    }

    @Override
    public Future<Void> write(Message reply) {
        return opened().write(Buffer.buffer(content.apply(reply).toByteArray()));
    }

    @Override
    public void end() {
        opened();
        exchange.end(Buffer.buffer());
    }

    @Override
    public void refuse(Refusal refusal) {
        if (exchange.response().headWritten()) {
            exchange.abort();
        } else {
            Problem.of(refusal).send(exchange);
        }
    }

    private HttpServerResponse opened() {
        HttpServerResponse response = exchange.response();
        return response.headWritten()
                ? response
                : response.setChunked(true)
                        .putHeader(HttpHeaders.CONTENT_TYPE, type)
                        .putHeader("X-Content-Type-Options", "nosniff");
    }
}
