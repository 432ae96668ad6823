package io.tarn.kit.testing;

import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** Points a {@code @QuarkusTest} at the {@link TestServers}, with a fresh database and topic prefix. */
public final class RealServers implements QuarkusTestResourceLifecycleManager {
    @Override
    public Map<String, String> start() {
        return TestServers.shared().serviceProperties();
    }

    @Override
    public void stop() {
        // The servers outlive this JVM.
    }
}
