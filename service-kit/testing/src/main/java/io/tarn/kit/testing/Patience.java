package io.tarn.kit.testing;

import static java.util.Objects.requireNonNull;

import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/** Waits for a condition, for long enough that only a fault, and not a busy machine, makes it fail. */
public final class Patience {
    private static final Duration LONGEST = Duration.ofSeconds(90);

    private Patience() {}

    /** Runs the assertions until they pass. A call that is refused meanwhile counts as not yet. */
    public static void eventually(org.awaitility.core.ThrowingRunnable assertions) {
        Awaitility.await()
                .atMost(LONGEST)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(StatusRuntimeException.class)
                .untilAsserted(assertions);
    }

    /** The first value that meets the condition. */
    public static <T> T until(Supplier<T> value, Predicate<T> condition) {
        AtomicReference<T> found = new AtomicReference<>();
        eventually(() -> {
            T now = value.get();
            if (!condition.test(now)) {
                throw new AssertionError("Still " + now);
            }
            found.set(now);
        });
        return requireNonNull(found.get());
    }
}
