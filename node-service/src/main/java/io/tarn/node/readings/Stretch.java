package io.tarn.node.readings;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.time.Instant;

/**
 * The time that a reading stands for: after {@code start}, up to and with {@code end}. While a machine's readings keep
 * coming, their stretches meet and keep a steady beat, however the readings jitter. So at any instant exactly one of them
 * counts.
 */
@Rule
record Stretch(Instant start, Instant end, Instant measured) {
    /** Further behind than this, it is the agent's clock that is wrong. */
    private static final Duration LONGEST_WAY = Duration.ofSeconds(5);

    static Instant plausible(Instant claimed, Instant arrived) {
        return claimed.isAfter(arrived) || claimed.isBefore(arrived.minus(LONGEST_WAY)) ? arrived : claimed;
    }

    static Stretch first(Instant measured, Duration interval) {
        return new Stretch(measured.minus(interval), measured, measured);
    }

    Stretch next(Instant time, Duration interval) {
        Duration half = interval.dividedBy(2);
        boolean missedOne = Duration.between(measured, time).abs().compareTo(interval.plus(half)) > 0;
        if (missedOne) {
            return first(time, interval);
        }
        Instant beat = end.plus(interval);
        if (Duration.between(beat, time).abs().compareTo(half) <= 0) {
            return new Stretch(end, beat, time);
        }
        return new Stretch(end, time.isAfter(end) ? time : end, time);
    }
}
