package io.tarn.kit.access;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.tarn.kit.Secrets;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Opens the Prometheus endpoint only to the metrics token and to platform-admins. */
@Singleton
final class MetricsGuard {
    private final Optional<String> scraperDigest;
    private final Tokens tokens;

    MetricsGuard(@ConfigProperty(name = "tarn.metrics-token") Optional<String> token, Tokens tokens) {
        this.scraperDigest = token.map(secret -> Secrets.digest("Bearer " + secret));
        this.tokens = tokens;
    }

    void install(@Observes Filters filters) {
        filters.register(this::guard, 100);
    }

    private void guard(RoutingContext exchange) {
        String authorization = exchange.request().getHeader("Authorization");
        if (!exchange.normalizedPath().startsWith("/q/metrics")
                || (authorization != null && scraperDigest.equals(Optional.of(Secrets.digest(authorization))))) {
            exchange.next();
            return;
        }
        tokens.verify(authorization)
                .subscribe()
                .with(
                        caller -> {
                            if (caller.isPlatformAdmin()) {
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
