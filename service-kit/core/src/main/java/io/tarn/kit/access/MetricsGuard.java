package io.tarn.kit.access;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.tarn.api.v1.Permission;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Opens the Prometheus endpoint only to the metrics token and to platform-admins. */
@Singleton
final class MetricsGuard {
    private final Tokens tokens;

    MetricsGuard(Tokens tokens) {
        this.tokens = tokens;
    }

    void install(@Observes Filters filters) {
        filters.register(this::guard, 100);
    }

    private void guard(RoutingContext exchange) {
        if (!exchange.normalizedPath().startsWith("/q/metrics")) {
            exchange.next();
            return;
        }
        tokens.verify(exchange.request().getHeader("Authorization"), Permission.ALL_METRICS_READ)
                .subscribe()
                .with(
                        caller -> {
                            if (Access.allows(caller, Permission.ALL_METRICS_READ, "")) {
                                exchange.next();
                            } else {
                                exchange.response().setStatusCode(403).end();
                            }
                        },
                        failure -> exchange.response()
                                .setStatusCode(401)
                                .putHeader("WWW-Authenticate", "Bearer")
                                .end());
    }
}
