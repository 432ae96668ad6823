package io.tarn.contracts;

import java.time.Duration;
import java.time.Instant;

/** Time by a clock that may be put back. */
public final class Elapsed {
    private Elapsed() {}

    /** Also if the clock has been put back by as much, so that nothing waits for it to catch up. */
    public static boolean hasPassed(Duration time, Instant since, Instant now) {
        return Duration.between(since, now).abs().compareTo(time) >= 0;
    }
}
