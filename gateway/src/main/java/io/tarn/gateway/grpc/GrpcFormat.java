package io.tarn.gateway.grpc;

import static java.util.Objects.requireNonNull;

import com.google.common.net.PercentEscaper;
import com.google.protobuf.Message;
import com.google.rpc.Code;
import com.google.rpc.Status;
import io.grpc.protobuf.StatusProto;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.GrpcFrames;
import io.tarn.gateway.wire.Replies;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.Base64;

/** A gRPC response: messages, then the status in trailers. */
final class GrpcFormat implements Replies.Format {
    private static final PercentEscaper STATUS_TEXT = new PercentEscaper(" .,:;'\"()/_-", false);

    private final Exchange exchange;
    private final boolean streams;
    /** A lone reply waits for its status, and they leave together. */
    private Buffer held = Buffer.buffer();

    GrpcFormat(Exchange exchange, boolean streams) {
        this.exchange = exchange;
        this.streams = streams;
        exchange.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, GrpcFrames.CONTENT_TYPE)
                .putHeader("grpc-accept-encoding", "gzip");
    }

    @Override
    public Future<Void> write(Message reply) {
        if (streams) {
            return exchange.response().write(GrpcFrames.frame(reply));
        }
        held = GrpcFrames.frame(reply);
        return Future.succeededFuture();
    }

    @Override
    public void end() {
        exchange.response().putTrailer(GrpcFrames.STATUS, "0");
        exchange.end(held);
    }

    @Override
    public void refuse(Refusal refusal) {
        refuse(refusal, refusal.code());
    }

    void refuse(Refusal refusal, Code code) {
        Status details = requireNonNull(StatusProto.fromThrowable(refusal.toGrpc())).toBuilder()
                .setCode(code.getNumber())
                .build();
        HttpServerResponse response = exchange.response();
        MultiMap trailers = response.headWritten() ? response.trailers() : response.headers();
        trailers.set(GrpcFrames.STATUS, Integer.toString(code.getNumber()))
                .set(GrpcFrames.MESSAGE, STATUS_TEXT.escape(details.getMessage()))
                .set(GrpcFrames.DETAILS, Base64.getEncoder().withoutPadding().encodeToString(details.toByteArray()));
        exchange.end(Buffer.buffer());
    }
}
