package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.job.queues.PoolRules;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.Turn;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pool in the hands of its writer, for one transaction. */
final class LockedPool {
    private static final int JOBS_A_COMMIT = 1_000;
    private static final int REQUEST_BYTES_A_COMMIT = 8 << 20;
    /** Each link of a chain of dependencies costs a round trip. */
    private static final int LINKS_A_COMMIT = 50;

    final Transaction transaction;
    final String id;
    final PoolState state;
    final TouchedRows rows;
    final JobMoves jobs;
    final ArrayMoves arrays;

    private final Allowance allowance = new Allowance(JOBS_A_COMMIT, REQUEST_BYTES_A_COMMIT);
    private int waitersLeft = JOBS_A_COMMIT;
    private int linksLeft = LINKS_A_COMMIT;
    private Optional<Instant> wake;

    LockedPool(Transaction transaction, Signals signals, String id, PoolState state) {
        this.transaction = transaction;
        this.id = id;
        this.state = state;
        rows = new TouchedRows(transaction, id);
        jobs = new JobMoves(transaction, signals, state, rows);
        arrays = new ArrayMoves(transaction, id, state, rows, jobs);
        wake = state.savedWake;
    }

    Uni<?> poolChanged(PoolChanged event) {
        state.describe(event);
        return transaction.execute(
                "update pool set description = $2 where id = $1", id, Buffer.buffer(event.toByteArray()));
    }

    Uni<?> nodeChanged(NodeChanged node) {
        return takeOverFromReplaced(node).chain(() -> {
            state.putNode(node);
            return transaction.execute(
                    "insert into node (id, pool_id, description) values ($1, $2, $3)"
                            + " on conflict (id) do update set description = excluded.description",
                    node.getNodeId(),
                    id,
                    Buffer.buffer(node.toByteArray()));
        });
    }

    private Uni<?> takeOverFromReplaced(NodeChanged node) {
        return state.node(node.getReplacedNodeId())
                .map(old -> nodeLeft(old.getNodeId())
                        .chain(() -> PoolRules.nodeReplaced(transaction, id, old.getName(), node.getName()))
                        .chain(this::readRules))
                .orElseGet(Uni.createFrom()::voidItem);
    }

    Uni<?> nodeLeft(String nodeId) {
        state.removeNode(nodeId);
        return transaction.execute("delete from node where id = $1", nodeId);
    }

    Uni<Void> readRules() {
        return PoolRules.load(transaction.session(), id).invoke(state::setRules).replaceWithVoid();
    }

    /** A job or an array, as it is now. */
    Uni<Named> find(String jobId) {
        return rows.load(List.of(jobId))
                .chain(found -> found.isEmpty()
                        ? rows.save().chain(() -> Named.find(transaction.session(), id, jobId))
                        : RequestRow.attach(transaction.session(), found)
                                .replaceWith(new Named(found.get(0), Optional.empty())));
    }

    /** Acts on the dependencies that are decided, and starts and stops what the scheduler says, up to what one commit may. */
    Uni<Void> serve() {
        return state.isDeleting()
                ? Uni.createFrom().voidItem()
                : settleDependencies().chain(this::cycle);
    }

    /** Serves the queue, and saves every change. */
    Uni<Void> finish() {
        return (state.isDeleting() ? cancelSomeQueued() : serve())
                .chain(rows::save)
                .call(this::saveTurns)
                .call(this::saveWake);
    }

    /** Whether the queue needs more than this commit could do. */
    boolean isBehind() {
        return state.isDeleting()
                ? state.scheduler.queued() > 0
                : state.scheduler.needsCycle() || state.dependencies.hasDue();
    }

    private Uni<Void> settleDependencies() {
        return arrays.announceEnds().chain(() -> {
            if (!state.dependencies.hasDue() || waitersLeft <= 0 || linksLeft-- <= 0) {
                return Uni.createFrom().voidItem();
            }
            List<String> due = state.dependencies.due(waitersLeft);
            return rows.load(due)
                    .chain(() -> Transaction.each(due, this::settle))
                    .chain(this::settleDependencies);
        });
    }

    private Uni<?> settle(String waiter) {
        if (waitersLeft <= 0) {
            return Uni.createFrom().voidItem();
        }
        waitersLeft -= state.unfinishedTasks.getOrDefault(waiter, 1);
        Optional<String> doom = state.dependencies.take(waiter);
        if (state.dependencies.unmet(waiter).isEmpty()) {
            jobs.stopWaiting(waiter);
        }
        if (state.unfinishedTasks.containsKey(waiter)) {
            return arrays.firstTask(waiter)
                    .call(task -> doom.isPresent() ? arrays.cancel(task, doom.get()) : arrays.lineUp(task));
        }
        JobRow job = rows.get(waiter);
        // While it was due, a release or a restart may have let it start.
        if (job.state == Job.State.QUEUED) {
            doom.ifPresentOrElse(why -> jobs.cancel(job, why), () -> state.lineUp(job));
        }
        return Uni.createFrom().voidItem();
    }

    private Uni<Void> cycle() {
        // The scheduler counts in milliseconds, and must find the same times in the rows.
        Instant now = transaction.now().truncatedTo(ChronoUnit.MILLIS);
        state.lineUpAfterBurst(state.bursts.takeDue(now));
        if (!state.scheduler.needsCycle()
                && wake.filter(due -> !due.isAfter(now)).isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Plan plan = state.scheduler.cycle(now, allowance);
        state.version++;
        wake = Stream.concat(state.scheduler.nextWake(now).stream(), state.bursts.deadline().stream())
                .min(Comparator.naturalOrder());
        return rows.load(plan.starts().stream().map(start -> start.job().id()).toList())
                .chain(started -> RequestRow.attach(transaction.session(), started))
                .invoke(() -> plan.starts()
                        .forEach(start -> jobs.start(rows.get(start.job().id()), start)))
                .chain(() ->
                        rows.load(plan.evictions().stream().map(Eviction::jobId).toList()))
                .invoke(() -> plan.evictions().forEach(victim -> jobs.evict(rows.get(victim.jobId()), victim.why())))
                .replaceWithVoid();
    }

    private Uni<Void> cancelSomeQueued() {
        wake = Optional.empty();
        return rows.load(state.scheduler.someQueued(JOBS_A_COMMIT))
                .invoke(queued -> queued.forEach(job -> jobs.cancel(job, Lifecycle.POOL_DELETED)))
                .chain(arrays::announceEnds);
    }

    private Uni<?> saveTurns() {
        List<Turn> turns = state.scheduler.turns();
        if (turns.equals(state.savedTurns)) {
            return Uni.createFrom().voidItem();
        }
        state.savedTurns = turns;
        return TurnRow.replace(transaction, id, turns);
    }

    private Uni<?> saveWake() {
        if (wake.equals(state.savedWake)) {
            return Uni.createFrom().voidItem();
        }
        state.savedWake = wake;
        return wake.map(time -> transaction.execute(
                        "update pool set wake_time = $2 where id = $1", id, time.atOffset(ZoneOffset.UTC)))
                .orElseGet(() -> transaction.execute("update pool set wake_time = null where id = $1", id));
    }
}
