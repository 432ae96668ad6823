package io.tarn.gateway.rest;

import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.pipeline.CallLog;
import io.tarn.gateway.pipeline.Pipeline;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Replies;
import io.vertx.core.http.HttpHeaders;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;

/** The API as REST. */
@Singleton
public final class RestCalls {
    private final Routes routes = new Routes(ApiMethod.PUBLIC);
    private final Pipeline pipeline;
    private final CallLog log;

    RestCalls(Pipeline pipeline, CallLog log) {
        this.pipeline = pipeline;
        this.log = log;
    }

    public void answer(Exchange exchange, String path) {
        Routes.Result result = routes.find(exchange.request().method().name(), path);
        if (result instanceof Routes.Found found) {
            pipeline.run(found.route().method(), exchange, new RestRequests(exchange, found))
                    .subscribe(new Replies(exchange, format(exchange, found.route())));
        } else if (result instanceof Routes.Missing missing) {
            refuse(exchange, path, missing.allowed());
        }
    }

    private static Replies.Format format(Exchange exchange, Route route) {
        if (!route.method().serverStreams()) {
            return new JsonReply(exchange);
        }
        if (route.rawReply().isPresent()) {
            return RawReply.ofField(
                    exchange, route.method().mediaType(), route.rawReply().get());
        }
        String accepted = String.join(",", exchange.request().headers().getAll(HttpHeaders.ACCEPT))
                .toLowerCase(Locale.ROOT);
        return route.method().reply() instanceof LogPiece
                        && accepted.contains("text/plain")
                        && !accepted.contains("text/event-stream")
                ? RawReply.ofLog(exchange)
                : new EventStream(exchange);
    }

    private void refuse(Exchange exchange, String path, List<String> allowed) {
        Problem problem;
        if (allowed.isEmpty()) {
            problem = Problem.of(new Refusal(
                    Reason.NOT_FOUND, "There is no route " + Refusal.quote(path) + ". /openapi.json lists them."));
        } else {
            String methods = String.join(", ", allowed);
            exchange.response().putHeader(HttpHeaders.ALLOW, methods);
            problem = new Problem(405, new Refusal(Reason.NOT_SUPPORTED, "This route takes only " + methods + "."));
        }
        log.unrouted(path, exchange.trace(), problem.refusal().reason());
        problem.send(exchange);
    }
}
