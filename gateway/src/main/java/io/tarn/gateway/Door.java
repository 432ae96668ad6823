package io.tarn.gateway;

import com.google.common.io.Resources;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.grpc.GrpcCalls;
import io.tarn.gateway.openapi.OpenApi;
import io.tarn.gateway.rest.RestCalls;
import io.tarn.gateway.wire.Exchange;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Sorts what arrives on the one port into gRPC, fixed documents, health and metrics, and REST. */
@Singleton
final class Door {
    /** Ahead of the other filters, which are only for health and metrics. */
    private static final int PRIORITY = 200;

    private final GrpcCalls grpc;
    private final RestCalls rest;
    private final Map<String, Document> documents;

    Door(GrpcCalls grpc, RestCalls rest) throws IOException {
        this.grpc = grpc;
        this.rest = rest;
        this.documents = Map.of(
                "/",
                new Document(
                        "text/html; charset=utf-8",
                        Buffer.buffer(Resources.toByteArray(Resources.getResource(Door.class, "/home.html")))),
                "/openapi.json",
                new Document("application/json", OpenApi.of(ApiMethod.PUBLIC).toBuffer()));
    }

    void install(@Observes Filters filters) {
        filters.register(this::route, PRIORITY);
    }

    private void route(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        String path = Objects.requireNonNullElse(request.path(), "");
        Document document = documents.get(path);
        if (path.startsWith("/q/")) {
            routing.next();
        } else if (GrpcCalls.isGrpc(request)) {
            grpc.answer(new Exchange(request), path);
        } else if (document != null && request.method().equals(HttpMethod.GET)) {
            Exchange exchange = new Exchange(request);
            exchange.response().putHeader(HttpHeaders.CONTENT_TYPE, document.type());
            exchange.end(document.content());
        } else {
            rest.answer(new Exchange(request), path);
        }
    }

    private record Document(String type, Buffer content) {}
}
