package io.tarn.node.operations;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.replace")
interface ReplacementSettings {
    /** Of a pool's nodes, in any 24 hours. */
    @WithDefault("20")
    int dailyPercent();

    @WithDefault("5")
    int concurrentPercent();

    @WithDefault("24h")
    Duration timeout();
}
