package io.tarn.gateway.forwarding;

import io.quarkus.runtime.StartupEvent;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.identity.GatewayToken;
import io.tarn.gateway.identity.KeycloakWork;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.kit.api.Trace;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Tells node-service that a gateway is there to hear agents, so that an agent's silence means something. */
@Singleton
final class Pulse {
    private static final Logger LOG = Logger.getLogger(Pulse.class);
    private static final ApiMethod PULSE = ApiMethod.of(NodeWatchServiceGrpc.getPulseMethod());
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Vertx vertx;
    private final Services services;
    private final GatewayToken token;
    private final KeycloakWork keycloak;

    Pulse(Vertx vertx, Services services, GatewayToken token, KeycloakWork keycloak) {
        this.vertx = vertx;
        this.services = services;
        this.token = token;
        this.keycloak = keycloak;
    }

    void start(@Observes StartupEvent started) {
        vertx.setTimer(1, fired -> beat());
    }

    private void beat() {
        keycloak.run(token::authorization)
                .map(bearer -> new CallHeaders(Trace.start(), Optional.of(bearer), Optional.empty(), Optional.empty()))
                .chain(headers -> services.call(PULSE, headers, PulseRequest.getDefaultInstance(), INTERVAL))
                .onTermination()
                .invoke(() -> vertx.setTimer(INTERVAL.toMillis(), fired -> beat()))
                .subscribe()
                .with(heard -> {}, failure -> LOG.debugf("A pulse was not heard: %s", failure.getMessage()));
    }
}
