package io.tarn.agent.session;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Lets a main thread wait until it is told to stop, or until another thread fails. Thread-safe. */
public final class Outcome {
    private final CountDownLatch decided = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    public static AgentException ofFiles(IOException failure) {
        return new AgentException("The agent cannot use its files: " + Disk.describe(failure) + ".", failure);
    }

    public void stop() {
        decided.countDown();
    }

    public void fail(Throwable cause) {
        if (decided.getCount() > 0) {
            failure.compareAndSet(null, cause);
            decided.countDown();
        }
    }

    /** Whether it was stopped within this time. Throws the first failure, if there was one. */
    public boolean await(Duration longest) throws InterruptedException {
        boolean over = decided.await(longest.toMillis(), TimeUnit.MILLISECONDS);
        Throwable cause = failure.get();
        if (cause == null) {
            return over;
        }
        if (cause instanceof IOException files) {
            throw ofFiles(files);
        }
        throw cause instanceof AgentException plain ? plain : new IllegalStateException(cause);
    }
}
