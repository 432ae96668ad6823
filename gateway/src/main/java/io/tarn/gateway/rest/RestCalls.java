package io.tarn.gateway.rest;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.pipeline.CallLog;
import io.tarn.gateway.pipeline.Pipeline;
import io.tarn.gateway.sessions.Sessions;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.tarn.gateway.wire.Replies;
import io.tarn.kit.access.Access;
import io.tarn.kit.rules.Limits;
import io.vertx.core.http.HttpHeaders;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;

/** The API as REST. */
@Singleton
public final class RestCalls {
    private final Routes routes = new Routes(ApiMethod.PUBLIC);
    private final Pipeline pipeline;
    private final Sessions sessions;
    private final CallLog log;
    private final Limits limits;

    RestCalls(Pipeline pipeline, Sessions sessions, CallLog log, Limits limits) {
        this.limits = limits;
        this.pipeline = pipeline;
        this.sessions = sessions;
        this.log = log;
    }

    public void answer(Exchange exchange, String path) {
        Routes.Result result = routes.find(exchange.request().method().name(), path);
        if (result instanceof Routes.Found found) {
            ApiMethod method = found.route().method();
            authorize(method, exchange)
                    .onItem()
                    .transformToMulti(
                            ready -> pipeline.run(method, exchange, new RestRequests(exchange, found, limits)))
                    .subscribe(new Replies(exchange, format(exchange, found.route())));
        } else if (result instanceof Routes.Missing missing) {
            refuse(exchange, path, missing.allowed());
        }
    }

    private Uni<Void> authorize(ApiMethod method, Exchange exchange) {
        return Access.needsToken(method.permission())
                ? sessions.authorize(exchange)
                        .onFailure()
                        .invoke(failure -> log.unidentified(method, exchange.trace(), failure))
                : Uni.createFrom().voidItem();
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
            problem = Problem.wrongMethod(exchange, String.join(", ", allowed));
        }
        log.unrouted(path, exchange.trace(), problem.refusal().reason());
        problem.send(exchange);
    }
}
