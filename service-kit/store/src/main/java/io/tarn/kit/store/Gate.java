package io.tarn.kit.store;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.LongSupplier;

/**
 * Lets a fixed number in at a time, in the order of their coming. Each comer is either admitted or refused, never both,
 * which Vert.x's pool does not promise: it loses a connection for good when a wait times out as it is granted.
 */
final class Gate {
    static final int MOST_WAITING = 10_000;
    /** The gateway has given up on a call by then. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    /** When the gate has been full for this long with nobody leaving, the database is stuck, and nobody waits for it. */
    static final Duration STUCK_AFTER = Duration.ofSeconds(5);

    private final int places;
    private final LongSupplier nanoTime;
    private final Queue<Comer> waiting = new ArrayDeque<>();
    private int inside;
    private long lastAdmission;

    private record Comer(long since, Runnable admit, Runnable refuse) {}

    Gate(int places, LongSupplier nanoTime) {
        this.places = places;
        this.nanoTime = nanoTime;
    }

    /** Runs one of the two, now or later and on any thread. Whoever is admitted must {@link #leave}, once. */
    void enter(Runnable admit, Runnable refuse) {
        Runnable answer;
        synchronized (this) {
            long now = nanoTime.getAsLong();
            if (inside < places) {
                inside++;
                lastAdmission = now;
                answer = admit;
            } else if (isStuck(now) || waiting.size() >= MOST_WAITING) {
                answer = refuse;
            } else {
                waiting.add(new Comer(now, admit, refuse));
                return;
            }
        }
        answer.run();
    }

    void leave() {
        Comer next;
        synchronized (this) {
            next = waiting.poll();
            if (next == null) {
                inside--;
                return;
            }
            lastAdmission = nanoTime.getAsLong();
        }
        next.admit().run();
    }

    void refuseOverdue() {
        List<Comer> overdue = new ArrayList<>();
        synchronized (this) {
            long now = nanoTime.getAsLong();
            while (!waiting.isEmpty()
                    && (isStuck(now) || now - waiting.element().since() >= LONGEST_WAIT.toNanos())) {
                overdue.add(waiting.remove());
            }
        }
        overdue.forEach(comer -> comer.refuse().run());
    }

    private boolean isStuck(long now) {
        return now - lastAdmission >= STUCK_AFTER.toNanos();
    }
}
