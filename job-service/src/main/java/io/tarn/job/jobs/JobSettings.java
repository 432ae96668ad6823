package io.tarn.job.jobs;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "tarn.jobs")
public interface JobSettings {
    /** After this long, use counts half as much in fair share. */
    @WithDefault("7d")
    Duration fairShareHalfLife();

    /** How often an interrupted job is requeued, unless it says otherwise. */
    @WithDefault("3")
    int maxRequeues();

    /** For how long at most a burst of submissions is accepted before its jobs get in line. */
    @WithDefault("3s")
    Duration burstDelay();

    /** How long a job is kept after its end, or "forever". */
    @WithDefault("365d")
    String retention();

    /** The same for its log. */
    @WithDefault("90d")
    String logRetention();
}
