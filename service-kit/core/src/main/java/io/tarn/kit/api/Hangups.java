package io.tarn.kit.api;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.BooleanSupplier;

/**
 * Says when a call's connection is lost. Vert.x's gRPC server reports only a client's own cancellation, so without this
 * the streams of a gateway that was killed would run for ever.
 */
@Singleton
final class Hangups {
    private static final String EXCHANGE = Hangups.class.getName();

    void install(@Observes Filters filters) {
        filters.register(
                exchange -> {
                    Vertx.currentContext().putLocal(EXCHANGE, exchange);
                    exchange.next();
                },
                100);
    }

    /**
     * Says, on the call's event loop, whether its stream has closed. Nothing may be written then: Netty takes headers on a
     * closed stream for an error of the connection, and ends every other call on it. Must be called while the call is
     * being started.
     */
    static BooleanSupplier closure() {
        RoutingContext exchange = Vertx.currentContext().getLocal(EXCHANGE);
        return () -> exchange != null && exchange.response().closed();
    }

    /** Must be called while the call is being started. */
    static void onHangup(Runnable action) {
        RoutingContext exchange = Vertx.currentContext().getLocal(EXCHANGE);
        if (exchange != null) {
            // A lost connection can count as an orderly end, and the action does nothing to a call that is over.
            exchange.addEndHandler(outcome -> action.run());
        }
    }
}
