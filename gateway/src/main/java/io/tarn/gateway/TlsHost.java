package io.tarn.gateway;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Lets the TLS port face other machines while the plain one stays on loopback. Quarkus has one host for both. */
@Singleton
final class TlsHost implements HttpServerOptionsCustomizer {
    private final Optional<String> host;

    TlsHost(@ConfigProperty(name = "tarn.tls.host") Optional<String> host) {
        this.host = host;
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        host.ifPresent(options::setHost);
    }
}
