package io.tarn.gateway;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** For tests of streams that are held back. */
final class Flow {
    static final int MEBIBYTE = 1024 * 1024;

    private Flow() {}

    /** The count, once it has begun to rise and stopped. */
    static long standstill(AtomicLong count) {
        AtomicLong last = new AtomicLong();
        await().atMost(Duration.ofMinutes(1))
                .during(Duration.ofMillis(500))
                .until(() -> count.get() > 0 && last.getAndSet(count.get()) == count.get());
        return last.get();
    }
}
