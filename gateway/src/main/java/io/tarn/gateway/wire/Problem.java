package io.tarn.gateway.wire;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;

/** A refusal as RFC 9457 has it. */
public record Problem(int status, Refusal refusal) {
    public static Problem of(Refusal refusal) {
        int status = switch (refusal.code()) {
            case INVALID_ARGUMENT, OUT_OF_RANGE -> 400;
            case UNAUTHENTICATED -> 401;
            case PERMISSION_DENIED -> 403;
            case NOT_FOUND -> 404;
            case FAILED_PRECONDITION, ALREADY_EXISTS, ABORTED -> 409;
            case RESOURCE_EXHAUSTED -> 429;
            case UNAVAILABLE -> 503;
            default -> 500;
        };
        return new Problem(status, refusal);
    }

    /** Also names the route's methods in the response. */
    public static Problem wrongMethod(Exchange exchange, String allowed) {
        exchange.response().putHeader(HttpHeaders.ALLOW, allowed);
        return new Problem(405, new Refusal(Reason.NOT_SUPPORTED, "This route takes only " + allowed + "."));
    }

    public JsonObject body(Trace trace) {
        return new JsonObject()
                .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
                .put("status", status)
                .put("reason", refusal.reason().name())
                .put("detail", refusal.getMessage())
                .put("values", new JsonObject(new LinkedHashMap<String, Object>(refusal.values())))
                .put("traceId", trace.id());
    }

    Map<String, String> headers() {
        return switch (status) {
            case 401 -> Map.of("WWW-Authenticate", "Bearer realm=\"tarn\"");
            case 429, 503 -> Map.of("Retry-After", "1");
            default -> Map.of();
        };
    }

    public void send(Exchange exchange) {
        exchange.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/problem+json")
                .headers()
                .addAll(headers());
        exchange.end(Buffer.buffer(body(exchange.trace()).encode() + "\n"));
    }
}
