package io.tarn.event.sizing;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.sizing")
public interface SizingSettings {
    /** How long a run is kept after its end. */
    @WithDefault("90d")
    Duration retention();
}
