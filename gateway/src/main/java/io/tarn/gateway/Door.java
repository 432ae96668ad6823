package io.tarn.gateway;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.tarn.gateway.grpc.GrpcCalls;
import io.tarn.gateway.identity.SignInRelay;
import io.tarn.gateway.pages.Pages;
import io.tarn.gateway.rest.Cors;
import io.tarn.gateway.rest.RestCalls;
import io.tarn.gateway.sessions.SessionRoutes;
import io.tarn.gateway.wire.Exchange;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;

/** Sorts what arrives on the one port into health and metrics, gRPC, signing in and out, pages, and REST. */
@Singleton
final class Door {
    /** Ahead of the other filters, which are only for health and metrics. */
    private static final int PRIORITY = 200;

    private final GrpcCalls grpc;
    private final SessionRoutes sessions;
    private final SignInRelay relay;
    private final Cors cors;
    private final Pages pages;
    private final RestCalls rest;

    Door(GrpcCalls grpc, SessionRoutes sessions, SignInRelay relay, Cors cors, Pages pages, RestCalls rest) {
        this.grpc = grpc;
        this.sessions = sessions;
        this.relay = relay;
        this.cors = cors;
        this.pages = pages;
        this.rest = rest;
    }

    void install(@Observes Filters filters) {
        filters.register(this::route, PRIORITY);
    }

    private void route(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        String path = Objects.requireNonNullElse(request.path(), "");
        if (path.startsWith("/q/")) {
            routing.next();
            return;
        }
        Exchange exchange = new Exchange(request);
        if (GrpcCalls.isGrpc(request)) {
            grpc.answer(exchange, path);
        } else if (SessionRoutes.has(path)) {
            sessions.answer(exchange, path);
        } else if (relay.has(path)) {
            relay.answer(exchange);
        } else if (Cors.isPreflight(request)) {
            cors.answerPreflight(exchange);
        } else {
            cors.share(exchange);
            if (pages.has(request.method(), path)) {
                pages.answer(exchange, path);
            } else {
                rest.answer(exchange, path);
            }
        }
    }
}
