package io.tarn.scheduler;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.model.Usage;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.planning.Rules;
import io.tarn.scheduler.queue.Parked;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/** Start estimates, found by running a copy of the scheduler on: every job lasts its whole time limit, and no other comes. */
public final class Forecast {
    private final Scheduler copy;
    private final Rules rules;
    private final Runnable fill;
    private final Set<String> unstarted = new HashSet<>();
    /** For each id that a parked job waits for, how many jobs with that id or in that array have not ended. */
    private final Map<String, Integer> unended = new HashMap<>();

    private final List<Parked> parked = new ArrayList<>();
    private final Map<String, Placement> running = new HashMap<>();
    private final PriorityQueue<Placement> ending = new PriorityQueue<>(Comparator.comparing(Placement::expectedEnd));
    private final Map<String, Instant> starts = new HashMap<>();
    private Instant now;

    Forecast(Board board, Duration halfLife, List<Ticket> front, Instant now) {
        this.now = now;
        copy = new Scheduler(halfLife, board.surveyedPacking().frozen());
        List<Ticket> ready = new ArrayList<>();
        for (Ticket job : front) {
            unstarted.add(job.id());
            board.queue.parked(job).ifPresentOrElse(parked::add, () -> ready.add(job));
        }
        parked.removeIf(
                job -> job.after().isEmpty() && unstarted.remove(job.job().id()));
        parked.forEach(job -> job.after()
                .forEach(id -> unended.put(id, Math.max(1, board.queue.tasksOf(id) + board.accounts.tasksOf(id)))));
        rules = board.rules();
        List<Offer> offers = board.nodes.all().stream().map(NodeUse::offer).toList();
        List<Usage> usages =
                board.accounts.all().stream().map(board.accounts::usageOf).toList();
        List<Placement> placements = List.copyOf(board.accounts.placements());
        List<String> stopping = List.copyOf(board.accounts.stopping());
        List<Turn> turns = board.turns();
        fill = () -> {
            copy.setQueues(List.copyOf(rules.queues()));
            copy.setBookings(rules.bookings());
            offers.forEach(copy::putNode);
            usages.forEach(copy::restore);
            placements.forEach(copy::restore);
            placements.forEach(this::watch);
            ready.forEach(copy::enqueue);
            copy.restore(turns);
            stopping.forEach(this::end);
        };
    }

    /** By job id, without the jobs whose start depends on one with no time limit. Call it once, on any thread. */
    public Map<String, Instant> starts() {
        fill.run();
        while (!unstarted.isEmpty()) {
            Plan plan = copy.cycle(now, Allowance.unlimited());
            for (Placement placement : plan.starts()) {
                watch(placement);
                if (unstarted.remove(placement.job().id())) {
                    starts.put(placement.job().id(), now);
                }
            }
            plan.evictions().forEach(eviction -> copy.enqueue(release(eviction.jobId())));
            if (plan.evictions().isEmpty() && !moveOn()) {
                break;
            }
        }
        return starts;
    }

    /** To the next end of a job, or start or end of a booking. Returns whether there is one. */
    private boolean moveOn() {
        Instant nextEnd = ending.isEmpty() ? Ticket.NEVER : ending.element().expectedEnd();
        Instant next = rules.nextBoundary(now).filter(nextEnd::isAfter).orElse(nextEnd);
        if (next.equals(Ticket.NEVER)) {
            return false;
        }
        now = next.isAfter(now) ? next : now;
        while (!ending.isEmpty() && !ending.element().expectedEnd().isAfter(now)) {
            Placement placement = ending.remove();
            if (placement.equals(running.get(placement.job().id()))) {
                end(placement.job().id());
            }
        }
        return true;
    }

    private void watch(Placement placement) {
        running.put(placement.job().id(), placement);
        ending.add(placement);
    }

    private Ticket release(String jobId) {
        copy.release(jobId, now);
        return requireNonNull(running.remove(jobId)).job();
    }

    private void end(String jobId) {
        for (String id : List.of(jobId, release(jobId).array().id())) {
            if (unended.containsKey(id)
                    && unended.computeIfPresent(id, (key, jobs) -> jobs == 1 ? null : jobs - 1) == null) {
                parked.stream().filter(this::isFree).forEach(job -> copy.enqueue(job.job()));
                parked.removeIf(this::isFree);
            }
        }
    }

    private boolean isFree(Parked job) {
        return job.after().stream().noneMatch(unended::containsKey);
    }
}
