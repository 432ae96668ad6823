package io.tarn.gateway;

import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.tarn.kit.testing.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;

/** Points the gateway at the real Keycloak, and at the ports that {@link FakeServices} will take. */
public final class ServicePorts implements QuarkusTestResourceLifecycleManager {
    static final String FRONTEND = "https://portal.example";

    @Override
    public Map<String, String> start() {
        TestServers servers = TestServers.shared();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket pool = new ServerSocket(0, 1, loopback);
                ServerSocket node = new ServerSocket(0, 1, loopback);
                ServerSocket job = new ServerSocket(0, 1, loopback);
                ServerSocket event = new ServerSocket(0, 1, loopback);
                ServerSocket gateway = new ServerSocket(0, 1, loopback)) {
            return Map.of(
                    "quarkus.http.test-port", Integer.toString(gateway.getLocalPort()),
                    "tarn.public-url", "http://127.0.0.1:" + gateway.getLocalPort(),
                    "tarn.cors.origins", FRONTEND + ", HTTP://Other.example:80/",
                    "tarn.oidc.issuer", servers.issuer(),
                    "tarn.oidc.client-secret", servers.gatewaySecret(),
                    "tarn.pool-service", "127.0.0.1:" + pool.getLocalPort(),
                    "tarn.node-service", "127.0.0.1:" + node.getLocalPort(),
                    "tarn.job-service", "127.0.0.1:" + job.getLocalPort(),
                    "tarn.event-service", "127.0.0.1:" + event.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void stop() {}
}
