package io.tarn.node.healing;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.healing")
interface HealingSettings {
    /** A fault is acted on once it has lasted this long, by when the breaker has seen those that came with it. */
    @WithDefault("10s")
    Duration delay();

    @WithDefault("30")
    int breakerPercent();

    @WithDefault("10m")
    Duration breakerWindow();
}
