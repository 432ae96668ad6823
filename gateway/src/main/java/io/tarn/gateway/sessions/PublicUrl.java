package io.tarn.gateway.sessions;

import com.google.common.net.HostAndPort;
import io.tarn.gateway.wire.Origins;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The address at which browsers reach the gateway, and the only one at which they have a session. */
@Singleton
final class PublicUrl {
    private static final Set<String> EVERY_INTERFACE = Set.of("0.0.0.0", "::", "[::]");

    private final String origin;

    PublicUrl(
            @ConfigProperty(name = "tarn.public-url") Optional<String> setting,
            @ConfigProperty(name = "quarkus.http.host") String host,
            @ConfigProperty(name = "quarkus.http.port") int port) {
        this.origin = Origins.parse(
                "TARN_PUBLIC_URL",
                setting.orElseGet(() ->
                        "http://" + HostAndPort.fromParts(EVERY_INTERFACE.contains(host) ? "127.0.0.1" : host, port)));
    }

    String origin() {
        return origin;
    }

    boolean isSecure() {
        return origin.startsWith("https:");
    }

    /** False also behind a proxy that puts the gateway's own address in the request. */
    boolean isNamedBy(HttpServerRequest request) {
        var authority = request.authority();
        return authority != null
                && origin.endsWith("://" + authority.host() + (authority.port() < 0 ? "" : ":" + authority.port()));
    }

    /** Whether a browser says that a page of another origin made the request. */
    boolean isCrossOrigin(MultiMap headers) {
        String from = headers.get(HttpHeaders.ORIGIN);
        String site = headers.get("Sec-Fetch-Site");
        return (from != null && !from.equals(origin))
                || (site != null && !site.equals("same-origin") && !site.equals("none"));
    }
}
