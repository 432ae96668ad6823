package io.tarn.node;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.nodes")
public interface NodeSettings {
    /** Kept from jobs on every node. */
    @WithDefault("0")
    int reservedCpuMillis();

    @WithDefault("512M")
    MemorySize reservedMemory();

    /** How often agents send a reading. */
    @WithDefault("15s")
    Duration readingInterval();

    /** A node whose agent has been silent for this long is ABNORMAL, and gets no new runs. */
    @WithDefault("30s")
    Duration staleAfter();

    /** A node whose agent has been silent for this long has lost its runs. */
    @WithDefault("5m")
    Duration lostAfter();

    /** An agent is asked to replace a credential of this age. */
    @WithDefault("30d")
    Duration credentialLife();

    /** A node that has failed this many times within {@link #flapWindow} stays out of service. */
    @WithDefault("3")
    int flapCount();

    @WithDefault("1h")
    Duration flapWindow();
}
