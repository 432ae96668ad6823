package io.tarn.event.usage;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.usage")
public interface UsageSettings {
    /** A reading that is older than this when it is read is dropped. */
    @WithDefault("1h")
    Duration lateness();

    /** How long values of 15 seconds are kept. */
    @WithDefault("2d")
    Duration detailRetention();

    @WithDefault("35d")
    Duration fiveMinuteRetention();

    @WithDefault("400d")
    Duration hourlyRetention();
}
