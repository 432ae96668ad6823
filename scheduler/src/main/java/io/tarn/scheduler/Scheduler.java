package io.tarn.scheduler;

import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.Pool;
import io.tarn.scheduler.model.*;
import io.tarn.scheduler.packing.Packing;
import java.time.Duration;
import java.time.Instant;
import java.util.*;

/**
 * A pool in memory: its nodes, what is placed on them, and its queues. It reads no clock and stores nothing: its owner
 * tells it what has happened, runs a {@link #cycle}, and stores the plan, the {@link #turns} and each {@link Usage}.
 * Not thread-safe.
 */
public final class Scheduler {
    /** So many of the first queued jobs have exact positions and start estimates. */
    public static final int FRONT = 1_000;

    /** After {@code halfLife}, use counts half as much in fair share. {@code pack} serves a pool that does not spread. */
    public Scheduler(Duration halfLife, Packing pack) {}

    public void setPlacement(Pool.Placement placement) {}

    /** A queue that is not among them is {@link QueuePolicy#plain}. */
    public void setQueues(List<QueuePolicy> queues) {}

    public void setBookings(List<Booking> bookings) {}

    public void putNode(Offer offer) {}

    public void removeNode(String nodeId) {}

    /** By name. */
    public List<Offer> offers() { throw new UnsupportedOperationException(); }

    /** Whether the queue's jobs may be on the node, by its own nodes and by other queues' dedicated ones. */
    public boolean mayUse(String queue, String nodeName) { throw new UnsupportedOperationException(); }

    /** Is told each submitted job once, in order, and after a restart the last {@link Packing#REMEMBERED}. */
    public void learn(long sequence, Demand demand) {}

    /** Queues a job, or lets one that was parked start. */
    public void enqueue(Ticket job) {}

    /**
     * Queues a job that may not start, or keeps one that was queued from starting.
     *
     * @param after the ids of jobs and arrays that it waits to end, for estimates; none if it waits for something else
     */
    public void park(Ticket job, Wait why, Set<String> after) {}

    /** Forgets a queued or parked job. */
    public void dequeue(Ticket job) {}

    /** Parked jobs included. */
    public int queued() { throw new UnsupportedOperationException(); }

    /** The ids of some queued or parked jobs, in no order. */
    public List<String> someQueued(int most) { throw new UnsupportedOperationException(); }

    /** Counts a placement that was made earlier. Its nodes must have been put first. */
    public void restore(Placement placement) {}

    public void restore(Usage usage) {}

    /** Their jobs must have been queued first. */
    public void restore(List<Turn> turns) {}

    /** A placed job has been told to end, so that its room can be counted on. */
    public void stopping(String jobId) {}

    /** Frees all that a placed job holds. Returns its account's usage with this run in it. */
    public Usage release(String jobId, Instant end) { throw new UnsupportedOperationException(); }

    public Collection<Placement> placements() { throw new UnsupportedOperationException(); }

    /** Starts what can start, as far as the allowance goes, and makes room for the first jobs that cannot. */
    public Plan cycle(Instant now, Allowance allowance) { throw new UnsupportedOperationException(); }

    /** Whether something has happened since the last cycle, or that ran out of its allowance. */
    public boolean needsCycle() { throw new UnsupportedOperationException(); }

    /** When a cycle is due even if nothing happens, because a booking starts or ends. */
    public Optional<Instant> nextWake(Instant now) { throw new UnsupportedOperationException(); }

    /** As the last cycle left them. */
    public List<Turn> turns() { throw new UnsupportedOperationException(); }

    /** From 1, if the job is among the {@link #FRONT}. Asking for many at one time costs little more than for one. */
    public OptionalInt position(Ticket job, Instant now) { throw new UnsupportedOperationException(); }

    /** A cheap guess at the position of a new job that is not among the {@link #FRONT}: the last of its priority. */
    public int roughPosition(Ticket job) { throw new UnsupportedOperationException(); }

    /** Copies the whole queue, so that another thread can put it in order. */
    public Lineup lineup(Instant now) { throw new UnsupportedOperationException(); }

    /** Copies the pool and the {@link #FRONT}, so that another thread can work out when they start. */
    public Forecast forecast(Instant now) { throw new UnsupportedOperationException(); }

    /** Why a queued or parked job waits, as of the last cycle. Asking for many like jobs costs little more than for one. */
    public Wait why(Ticket job, Instant now) { throw new UnsupportedOperationException(); }

    /** Sets the node groups, the jobs ahead and the reserved nodes. */
    public JobExplanation explain(Ticket job, Instant now) { throw new UnsupportedOperationException(); }

    /** The whole queue's first, then its users' by name. */
    public List<AccountUse> use(String queue, Instant now) { throw new UnsupportedOperationException(); }
}
