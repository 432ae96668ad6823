package io.tarn.agent.runs;

import java.time.Duration;

/**
 * How long an agent waits.
 *
 * @param grace from TERM to KILL
 * @param retention of a finished run's folder
 * @param transferExpiry how long a transfer waits to be asked for its next piece
 */
public record Timings(Duration grace, Duration retention, Duration transferExpiry) {
    public static final Duration GRACE = Duration.ofSeconds(10);

    public static Timings withRetention(Duration retention) {
        return new Timings(GRACE, retention, Duration.ofMinutes(5));
    }
}
