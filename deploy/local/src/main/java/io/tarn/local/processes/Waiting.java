package io.tarn.local.processes;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting for other processes, which can only be polled. */
public final class Waiting {
    public static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    private static final long PAUSE_MILLIS = 100;

    private Waiting() {}

    /** Whether the condition came true within the limit. */
    public static boolean until(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                return false;
            }
            Thread.sleep(PAUSE_MILLIS);
        }
        return true;
    }
}
