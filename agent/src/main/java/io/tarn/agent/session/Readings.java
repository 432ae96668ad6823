package io.tarn.agent.session;

import io.tarn.agent.journal.Entry;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * Takes a machine's readings, and offers each of them once. It goes on while no stream is open, as the runs' usage is
 * summed from them. Confined to the session's loop.
 */
final class Readings {
    private static final Duration SOON = Duration.ofSeconds(1);

    private final Loop loop;
    private final Machine machine;
    private final Workload workload;
    private final Predicate<Reading> sender;
    private Duration interval = Duration.ZERO;
    private Runnable cancelTimer = () -> {};
    private boolean underWay;
    private int dropped;

    /** @param sender says whether it could send the reading at once */
    Readings(Loop loop, Machine machine, Workload workload, Predicate<Reading> sender) {
        this.loop = loop;
        this.machine = machine;
        this.workload = workload;
        this.sender = sender;
    }

    /** With zero, none are taken. */
    void every(Duration wanted) {
        if (wanted.equals(interval)) {
            return;
        }
        interval = wanted;
        cancelTimer.run();
        if (wanted.compareTo(Duration.ZERO) > 0) {
            // Simulated machines connect all at once, and would stay in step.
            Duration spread = machine.host().getSimulated() || wanted.compareTo(SOON) < 0 ? wanted : SOON;
            takeAt(System.nanoTime() + ThreadLocalRandom.current().nextLong(spread.toNanos()));
        }
    }

    private void takeAt(long due) {
        cancelTimer = loop.after(Duration.ofNanos(due - System.nanoTime()), () -> {
            // The turns that a stalled process has missed are not made up for.
            long missed = Math.max(System.nanoTime() - due, 0) / interval.toNanos();
            takeAt(due + (missed + 1) * interval.toNanos());
            take();
        });
    }

    private void take() {
        if (underWay) {
            dropped++;
            return;
        }
        underWay = true;
        var unused = machine.read(interval.dividedBy(3))
                .whenComplete((reading, failure) -> loop.execute(() -> {
                    underWay = false;
                    dropped = failure == null && sender.test(withRuns(reading)) ? 0 : dropped + 1;
                }));
    }

    private Reading withRuns(Reading ofMachine) {
        Reading.Builder reading = ofMachine.toBuilder()
                .setTime(Entry.timestamp(Instant.now()))
                .setDroppedBefore(dropped)
                .clearAccelerators()
                .addAllRuns(workload.measureRuns(ofMachine.getAcceleratorsList()));
        for (AcceleratorReading device : ofMachine.getAcceleratorsList()) {
            reading.addAccelerators(device.toBuilder().addAllRunIds(workload.holdersOf(device)));
        }
        return reading.build();
    }
}
