package io.tarn.gateway.grpc;

import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.protobuf.Message;
import com.google.rpc.Code;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.api.Messages;
import io.tarn.gateway.pipeline.CallLog;
import io.tarn.gateway.pipeline.Pipeline;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.GrpcFrames;
import io.tarn.gateway.wire.Replies;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import jakarta.inject.Singleton;
import java.util.Map;

/** The API as gRPC. */
@Singleton
public final class GrpcCalls {
    private final Map<String, ApiMethod> methods =
            ApiMethod.PUBLIC.stream().collect(toUnmodifiableMap(method -> "/" + method.name(), method -> method));
    private final Reflection reflection = new Reflection();
    private final Pipeline pipeline;
    private final CallLog log;

    GrpcCalls(Pipeline pipeline, CallLog log) {
        this.pipeline = pipeline;
        this.log = log;
    }

    public static boolean isGrpc(HttpServerRequest request) {
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        return request.version() == HttpVersion.HTTP_2 && type != null && type.startsWith(GrpcFrames.CONTENT_TYPE);
    }

    public void answer(Exchange exchange, String path) {
        ApiMethod method = methods.get(path);
        if (method != null) {
            pipeline.run(method, exchange, requests(exchange, method.request()))
                    .subscribe(new Replies(exchange, new GrpcFormat(exchange, method.serverStreams())));
        } else if (Reflection.PATHS.contains(path)) {
            reflection
                    .answer(requests(exchange, ServerReflectionRequest.getDefaultInstance())
                            .all())
                    .subscribe(new Replies(exchange, new GrpcFormat(exchange, true)));
        } else {
            log.unrouted(path, exchange.trace(), Reason.NOT_SUPPORTED);
            Refusal unknown = new Refusal(Reason.NOT_SUPPORTED, "There is no method " + Refusal.quote(path) + ".");
            new GrpcFormat(exchange, false).refuse(unknown, Code.UNIMPLEMENTED);
        }
    }

    private static Messages requests(Exchange exchange, Message prototype) {
        return new GrpcFrames(exchange.body(), prototype, Messages.LARGEST_REQUEST_BYTES, Exchange::tooLarge);
    }
}
