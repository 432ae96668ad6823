package io.tarn.system.benchmarks.jobs;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Polls seldom, since the benchmark shares the cores with what it measures. */
final class Waiting {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private Waiting() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new BenchmarkFailure(
                        "Gave up after %d minutes of waiting until %s.".formatted(PATIENCE.toMinutes(), what));
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
