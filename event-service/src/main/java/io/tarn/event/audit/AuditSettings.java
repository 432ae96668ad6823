package io.tarn.event.audit;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.audit")
public interface AuditSettings {
    /** How long a record is kept. */
    @WithDefault("400d")
    Duration retention();
}
