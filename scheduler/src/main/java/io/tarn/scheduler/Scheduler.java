package io.tarn.scheduler;

import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.Pool;
import io.tarn.scheduler.model.AccountUse;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.model.Usage;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.packing.Packing;
import io.tarn.scheduler.packing.Spread;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.planning.Cycle;
import io.tarn.scheduler.planning.Rules;
import io.tarn.scheduler.queue.Parked;
import io.tarn.scheduler.reasons.Prospect;
import io.tarn.scheduler.reasons.Surveys;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pool in memory: its nodes, what is placed on them, and its queues. It reads no clock and stores nothing: its owner
 * tells it what has happened, runs a {@link #cycle}, and stores the plan, the {@link #turns} and each {@link Usage}.
 * Not thread-safe.
 */
public final class Scheduler {
    /** So many of the first queued jobs have exact positions and start estimates. */
    public static final int FRONT = 1_000;

    private final Duration halfLife;
    private final Packing pack;
    private final Board board;
    private final Surveys surveys = new Surveys();
    private boolean needsCycle;
    private @Nullable Moment moment;

    /** After {@code halfLife}, use counts half as much in fair share. {@code pack} serves a pool that does not spread. */
    public Scheduler(Duration halfLife, Packing pack) {
        this.halfLife = halfLife;
        this.pack = pack;
        board = new Board(halfLife, pack);
    }

    public void setPlacement(Pool.Placement placement) {
        boolean spread = placement == Pool.Placement.SPREAD;
        if (spread != board.packing() instanceof Spread) {
            board.setPacking(spread ? new Spread() : pack);
        }
    }

    /** A queue that is not among them is {@link QueuePolicy#plain}. */
    public void setQueues(List<QueuePolicy> queues) {
        board.setRules(new Rules(queues, board.rules().bookings()));
        reshaped();
    }

    public void setBookings(List<Booking> bookings) {
        board.setRules(new Rules(board.rules().queues(), bookings));
        reshaped();
    }

    public void putNode(Offer offer) {
        NodeUse known = board.nodes.get(offer.nodeId());
        if (known == null || !known.offer().equals(offer)) {
            board.putNode(offer);
            reshaped();
        }
    }

    public void removeNode(String nodeId) {
        board.removeNode(nodeId);
        reshaped();
    }

    /** By name. */
    public List<Offer> offers() {
        return board.nodes.all().stream().map(NodeUse::offer).toList();
    }

    /** Whether the queue's jobs may be on the node, by its own nodes and by other queues' dedicated ones. */
    public boolean mayUse(String queue, String nodeName) {
        return board.rules().mayUse(queue, nodeName);
    }

    /** Is told each submitted job once, in order, and after a restart the last {@link Packing#REMEMBERED}. */
    public void learn(long sequence, Demand demand) {
        pack.learn(sequence, demand);
    }

    /** Queues a job, or lets one that was parked start. */
    public void enqueue(Ticket job) {
        board.enqueue(job);
        changed();
    }

    /**
     * Queues a job that may not start, or keeps one that was queued from starting.
     *
     * @param after the ids of jobs and arrays that it waits to end, for estimates; none if it waits for something else
     */
    public void park(Ticket job, Wait why, Set<String> after) {
        board.queue.park(new Parked(job, why, after));
        changed();
    }

    public boolean isParked(Ticket job, Wait why) {
        return board.queue.parked(job).map(Parked::why).equals(Optional.of(why));
    }

    /** Forgets a queued or parked job. */
    public void dequeue(Ticket job) {
        board.queue.remove(job);
        changed();
    }

    /** Parked jobs included. */
    public int queued() {
        return board.queue.size();
    }

    /** The ids of some queued or parked jobs, in no order. */
    public List<String> someQueued(int most) {
        return Stream.concat(board.queue.ready(), board.queue.parked().stream().map(Parked::job))
                .limit(most)
                .map(Ticket::id)
                .toList();
    }

    /** Counts a placement that was made earlier. Its nodes must have been put first. */
    public void restore(Placement placement) {
        board.hold(placement);
        changed();
    }

    public void restore(Usage usage) {
        board.accounts.restore(usage);
        changed();
    }

    /** Their jobs must have been queued first. */
    public void restore(List<Turn> turns) {
        board.setTurns(turns);
        changed();
    }

    /** A placed job has been told to end, so that its room can be counted on. */
    public void stopping(String jobId) {
        board.stop(board.accounts.placementOf(jobId));
        changed();
    }

    /** Frees all that a placed job holds. Returns its account's usage with this run in it. */
    public Usage release(String jobId, Instant end) {
        changed();
        return board.release(board.accounts.placementOf(jobId), end);
    }

    public Collection<Placement> placements() {
        return board.accounts.placements();
    }

    /** Starts what can start, as far as the allowance goes, and makes room for the first jobs that cannot. */
    public Plan cycle(Instant now, Allowance allowance) {
        changed();
        Cycle cycle = new Cycle(board, now, allowance);
        Plan plan = cycle.run();
        needsCycle = !cycle.wasWhole();
        return plan;
    }

    /** Whether something has happened since the last cycle, or that did not get to the end. */
    public boolean needsCycle() {
        return needsCycle;
    }

    /** When a cycle is due even if nothing happens, as when a booking starts or ends. */
    public Optional<Instant> nextWake(Instant now) {
        return board.nextWake(now);
    }

    /** As the last cycle left them, less those that have been lost since. */
    public List<Turn> turns() {
        return board.turns();
    }

    /** From 1, if the job is among the {@link #FRONT}. Asking for many at one time costs little more than for one. */
    public OptionalInt position(Ticket job, Instant now) {
        return at(now).position(job);
    }

    /** A cheap guess at the position of a new job that is not among the {@link #FRONT}: the last of its priority. */
    public int roughPosition(Ticket job) {
        return board.queue.isReady(job) ? Math.max(FRONT + 1, board.queue.readyFrom(job.priority())) : queued();
    }

    /** Copies the whole queue, so that another thread can put it in order. */
    public Lineup lineup(Instant now) {
        return Lineup.copyOf(board, now);
    }

    /** Copies the pool and the {@link #FRONT}, so that another thread can work out when they start. */
    public Forecast forecast(Instant now) {
        return new Forecast(board, halfLife, at(now).front(), now);
    }

    /** Why a queued or parked job waits, as of the last cycle; but see {@link Surveys}. Many like jobs cost little more than one. */
    public Wait why(Ticket job, Instant now) {
        return at(now).reasons.why(job);
    }

    /** Sets the node groups, the jobs ahead and the reserved nodes. */
    public JobExplanation explain(Ticket job, Instant now) {
        return at(now).explain(job);
    }

    /** For a job that is not queued. */
    public Prospect prospect(Ticket job, Instant now) {
        return at(now).reasons.prospect(job);
    }

    /** The whole queue's first, then its users' by name. */
    public List<AccountUse> use(String queue, Instant now) {
        return at(now).use(queue);
    }

    /** The nodes or the rules are no longer the same. */
    private void reshaped() {
        surveys.forget();
        changed();
    }

    private void changed() {
        needsCycle = true;
        moment = null;
    }

    private Moment at(Instant now) {
        if (moment == null || !moment.now.equals(now)) {
            moment = new Moment(board, surveys, now);
        }
        return moment;
    }
}
