package io.tarn.job.jobs;

import static io.tarn.contracts.Elapsed.hasPassed;

import io.tarn.api.v1.Job;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets a user's burst of submissions be accepted before its jobs are started, since starting one costs many times what
 * accepting it does. Nobody else's jobs wait for that. None of this is stored: a pool that is read again has every job
 * in line.
 */
@Rule
final class Bursts {
    static final Wait WAIT =
            new Wait(Job.WaitCause.BURST, "gets in line in a moment, with the rest of its user's burst");

    /** A burst is over once its user has submitted nothing for this long. */
    static final Duration PAUSE = Duration.ofMillis(200);

    /** It begins after so many submissions that overlapped, so never for a user who waits for each reply. */
    static final int OVERLAPPING = 16;

    private final Duration longestDelay;
    private final Map<String, Burst> byUser = new HashMap<>();

    Bursts(Duration longestDelay) {
        this.longestDelay = longestDelay;
    }

    /** Notes the submissions of one user that share a commit. */
    void arrived(String user, int submissions, Instant now) {
        byUser.computeIfPresent(
                user, (same, burst) -> burst.aside.isEmpty() && hasPassed(PAUSE, burst.latest, now) ? null : burst);
        if (submissions > 1 && !longestDelay.isZero()) {
            byUser.computeIfAbsent(user, absent -> new Burst(now)).overlapping += submissions;
        }
        Optional.ofNullable(byUser.get(user)).ifPresent(burst -> burst.latest = now);
    }

    /** Whether the job has been set aside, until {@link #takeDue} or {@link #takeAll} gives it back. */
    boolean setAside(String user, Ticket job, Instant now) {
        Burst burst = byUser.get(user);
        if (burst == null || burst.overlapping <= OVERLAPPING) {
            return false;
        }
        if (burst.aside.isEmpty()) {
            burst.firstAside = now;
        }
        burst.aside.add(job);
        return true;
    }

    List<Ticket> takeAll(String user) {
        return Optional.ofNullable(byUser.get(user)).map(Burst::take).orElse(List.of());
    }

    /** The jobs of the bursts that are over, and of those that have been delayed for long enough. */
    List<Ticket> takeDue(Instant now) {
        List<Ticket> due = new ArrayList<>();
        byUser.values().removeIf(burst -> {
            boolean over = hasPassed(PAUSE, burst.latest, now);
            if (over || hasPassed(longestDelay, burst.firstAside, now)) {
                due.addAll(burst.take());
            }
            return over;
        });
        return due;
    }

    /** When some job is due at the latest; empty if none is set aside. */
    Optional<Instant> deadline() {
        return byUser.values().stream()
                .filter(burst -> !burst.aside.isEmpty())
                .map(burst -> burst.firstAside.plus(longestDelay))
                .min(Comparator.naturalOrder());
    }

    private static final class Burst {
        long overlapping;
        Instant latest;
        Instant firstAside;
        List<Ticket> aside = new ArrayList<>();

        Burst(Instant now) {
            latest = now;
            firstAside = now;
        }

        List<Ticket> take() {
            List<Ticket> taken = aside;
            aside = new ArrayList<>();
            return taken;
        }
    }
}
