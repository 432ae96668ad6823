package io.tarn.agent.accelerators;

import com.google.common.base.Throwables;
import io.tarn.agent.host.Disk;
import io.tarn.agent.host.HostRoot;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.session.Loop;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.AcceleratorReading.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Looks at a machine's accelerators on a thread of its own, once for both its health and its readings. */
public final class Watch implements AutoCloseable {
    private static final Duration OUT_OF_DATE = Duration.ofMinutes(1);

    private final Discovery discovery;
    private final Optional<KernelLog> kernelLog;
    private final HardwareEvents events;
    private final InstantSource clock;
    private final Consumer<String> log;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Loop.daemons("accelerators"));
    private volatile Sight latest;

    // Confined to that thread.
    private Accelerators accelerators = Accelerators.NONE;
    private boolean lookedForReading;
    private boolean logUnreadable;

    // Confined to the thread that takes readings.
    private Future<?> lookForReading = CompletableFuture.completedFuture(null);
    private Instant lastRead = Instant.MIN;

    /** @param timeout of each maker's program */
    public Watch(AcceleratorOptions options, Scripts scripts, Duration timeout, Consumer<String> log) {
        this.clock = InstantSource.system();
        this.discovery = options.discovery(scripts, timeout);
        this.kernelLog = options.kernelLogPath()
                .map(path -> new KernelLog(path, scripts, clock, clock.instant().minus(HostRoot.uptime())));
        this.events = new HardwareEvents(options.faultTime());
        this.log = log;
        this.latest = accelerators.sight(clock.instant(), reading -> reading);
    }

    /** As at the agent's start. */
    public Sight afresh() throws InterruptedException {
        return await(() -> see(accelerators.measuredAfresh(discovery.survey())));
    }

    /** What a reading has seen since the last call, or else what there is now. */
    public Sight forHealth() throws InterruptedException {
        return await(() -> {
            Sight sight = lookedForReading ? latest : look();
            lookedForReading = false;
            return sight;
        });
    }

    /** No value is given twice: while the program is late, the devices are listed with none. For one thread. */
    public List<AcceleratorReading> forReading(Duration patience) throws InterruptedException, ExecutionException {
        if (lookForReading.isDone()) {
            lookForReading = thread.submit(() -> {
                lookedForReading = true;
                return look();
            });
        }
        try {
            lookForReading.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            // It goes on, and serves the next reading.
        }
        Sight sight = latest;
        boolean fresh =
                !sight.time().equals(lastRead) && sight.time().plus(OUT_OF_DATE).isAfter(clock.instant());
        lastRead = sight.time();
        return fresh ? sight.readings() : sight.unmeasured();
    }

    /** From any thread, at once. */
    public List<AcceleratorReading> latest() {
        return latest.readings();
    }

    /** Kills the program that is running, if one is. */
    @Override
    public void close() {
        thread.shutdownNow();
    }

    private Sight look() throws InterruptedException {
        return see(accelerators.after(discovery.survey()));
    }

    private Sight see(Accelerators found) throws InterruptedException {
        accelerators = found;
        if (kernelLog.isPresent() && found.devices().stream().anyMatch(device -> hasXids(device.reading()))) {
            readKernelLog(kernelLog.get());
        }
        Instant now = clock.instant();
        Sight sight = found.sight(now, reading -> events.judge(reading, now));
        latest = sight;
        return sight;
    }

    private static boolean hasXids(AcceleratorReading device) {
        return device.getVendor() == Vendor.NVIDIA && !device.getPciBusId().isEmpty();
    }

    private void readKernelLog(KernelLog source) throws InterruptedException {
        try {
            events.logged(source.news());
            logUnreadable = false;
        } catch (IOException e) {
            if (!logUnreadable) {
                log.accept("Xid errors go unseen, as the kernel's log " + source.path() + " cannot be read: "
                        + Disk.describe(e));
            }
            logUnreadable = true;
        }
    }

    private Sight await(Callable<Sight> task) throws InterruptedException {
        try {
            return thread.submit(task).get();
        } catch (RejectedExecutionException closed) {
            throw new InterruptedException();
        } catch (ExecutionException e) {
            Throwable cause = Throwables.getRootCause(e);
            Throwables.throwIfInstanceOf(cause, InterruptedException.class);
            Throwables.throwIfUnchecked(cause);
            throw new IllegalStateException(e);
        }
    }
}
