package io.tarn.agent.health;

import io.tarn.agent.health.Examination.Findings;
import io.tarn.agent.session.Loop;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Examines the machine on a thread of its own, so that no check can hold up the session. Thread-safe. */
public final class Monitor implements AutoCloseable {
    private final Examination examination;
    private final Consumer<String> log;
    private final Consumer<Throwable> failures;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Loop.daemons("health"));
    private volatile Findings latest = new Findings(Host.getDefaultInstance(), Health.getDefaultInstance());
    private volatile Runnable listener = () -> {};

    public Monitor(Examination examination, Consumer<String> log, Consumer<Throwable> failures) {
        this.examination = examination;
        this.log = log;
        this.failures = failures;
    }

    /** Completes, on the monitor's thread, when {@link #latest} tells of the machine as measured after this call. */
    public CompletableFuture<Void> measure() {
        CompletableFuture<Void> measured = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                found(examination.afresh());
                measured.complete(null);
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                measured.completeExceptionally(e);
            }
        });
        return measured;
    }

    /** After the first {@link #measure}. */
    public void checkEvery(Duration interval) {
        var unused = thread.scheduleWithFixedDelay(
                this::check, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    public Findings latest() {
        return latest;
    }

    /** In place of the last. It is called on the monitor's thread. */
    public void onChange(Runnable listener) {
        this.listener = listener;
    }

    /** Kills the program that is running, if one is. */
    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void check() {
        try {
            found(examination.again());
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            failures.accept(e);
        }
    }

    private void found(Findings findings) {
        Findings before = latest;
        if (findings.equals(before)) {
            return;
        }
        latest = findings;
        listener.run();
        List<Fault> known = before.health().getFaultsList();
        List<Fault> faults = findings.health().getFaultsList();
        faults.stream().filter(fault -> !known.contains(fault)).forEach(fault -> log.accept(fault.getMessage()));
        if (faults.isEmpty() && !known.isEmpty()) {
            log.accept("The machine passes all of its checks again.");
        }
    }
}
