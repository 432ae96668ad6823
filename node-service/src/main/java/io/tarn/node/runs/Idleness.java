package io.tarn.node.runs;

import io.tarn.api.v1.RunReading;
import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How long a run with an idle time-out has left. Only time in which it was seen to be idle counts against it.
 *
 * @param seen when it was last measured or used
 */
@Rule
record Idleness(Instant deadline, Instant seen) {
    /** Four of the longest intervals between readings. */
    private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

    private static final int BUSY_CPU_MILLIS = 100;
    private static final double BUSY_ACCELERATOR_PERCENT = 5;

    /** A run with little CPU is busy at half of it. Empty where the reading does not tell. */
    static Optional<Boolean> isBusy(RunReading reading, int heldCpuMillis) {
        boolean busy = reading.getCpuMillis() >= Math.min(BUSY_CPU_MILLIS, Math.max(1, heldCpuMillis / 2))
                || reading.getAcceleratorUtilizationPercent() >= BUSY_ACCELERATOR_PERCENT;
        return busy || reading.hasCpuMillis() ? Optional.of(busy) : Optional.empty();
    }

    /** After a gap, as in an outage, the run may have been busy until just now. */
    static Idleness after(Optional<Idleness> before, boolean active, Duration timeout, Instant now) {
        Instant deadline = before.filter(last -> !active && !now.isAfter(last.seen.plus(LONGEST_GAP)))
                .map(Idleness::deadline)
                .orElse(now.plus(timeout));
        return new Idleness(deadline, now);
    }

    boolean isOver() {
        return !seen.isBefore(deadline);
    }
}
