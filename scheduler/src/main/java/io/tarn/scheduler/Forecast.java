package io.tarn.scheduler;

import java.time.Instant;
import java.util.Map;

public final class Forecast {
    /** By job id, without the jobs whose start depends on one with no time limit. Call it once, on any thread. */
    public Map<String, Instant> starts() { throw new UnsupportedOperationException(); }
}
