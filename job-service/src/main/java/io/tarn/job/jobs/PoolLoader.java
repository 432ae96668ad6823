package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.events.v1.PoolChanged;
import io.tarn.job.queues.PoolRules;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.packing.Packing;
import io.vertx.core.buffer.Buffer;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.hibernate.reactive.mutiny.Mutiny;

/** Reads a pool back into the state in which its last writer left it. */
final class PoolLoader {
    private final Mutiny.StatelessSession session;
    private final String poolId;
    private final PoolState state;

    private PoolLoader(Mutiny.StatelessSession session, String poolId, PoolState state) {
        this.session = session;
        this.poolId = poolId;
        this.state = state;
    }

    static Uni<PoolState> load(Transaction transaction, String poolId, JobSettings settings) {
        Mutiny.StatelessSession session = transaction.session();
        return PoolRules.load(session, poolId)
                .map(rules -> new PoolState(settings, rules))
                .call(state -> new PoolLoader(session, poolId, state).fill(transaction));
    }

    private Uni<?> fill(Transaction transaction) {
        return pool(transaction)
                .chain(() -> each(NodeRow.class, row -> state.putNode(row.node())))
                .chain(() -> each(UsageRow.class, row -> state.scheduler.restore(row.usage())))
                .chain(() -> each(WaitRow.class, row -> state.dependencies.add(row.id, row.dependencies())))
                .chain(() -> new Targets(session, poolId).read(state.dependencies.targets()))
                .invoke(targets -> targets.forEach(state.dependencies::update))
                .chain(() -> JobRow.forEachUnfinished(session, poolId, this::restore))
                .chain(() -> TaskRows.allQueued(transaction, poolId))
                .chain(this::restoreQueuedTasks)
                .chain(() -> TurnRow.read(session, poolId))
                .invoke(turns -> {
                    state.scheduler.restore(turns);
                    state.savedTurns = turns;
                })
                .chain(this::relearn);
    }

    private Uni<?> pool(Transaction transaction) {
        String query = """
                select coalesce(description, ''), wake_time,
                    greatest(deleted_sequence, (select max(sequence) from job where pool_id = $1))
                from pool where id = $1""";
        return transaction.select(query, poolId).map(rows -> rows.get(0)).invoke(row -> {
            state.describe(Blobs.read(PoolChanged.parser(), ((Buffer) row[0]).getBytes()));
            state.savedWake = Optional.ofNullable((OffsetDateTime) row[1]).map(OffsetDateTime::toInstant);
            state.lastSequence = (Long) row[2];
        });
    }

    private <R> Uni<?> each(Class<R> entity, Consumer<R> action) {
        return session.createSelectionQuery("from " + entity.getSimpleName() + " where poolId = :pool", entity)
                .setParameter("pool", poolId)
                .getResultList()
                .invoke(rows -> rows.forEach(action));
    }

    private void restore(JobRow job) {
        if (job.arrayId != null) {
            state.unfinishedTasks.merge(job.arrayId, 1, Integer::sum);
        }
        if (job.state == Job.State.QUEUED) {
            state.lineUp(job);
            return;
        }
        state.scheduler.restore(job.placement());
        state.ports.restore(job.ranks.nodeIds[0], job.ranks.port);
        if (job.state == Job.State.STOPPING) {
            state.scheduler.stopping(job.id);
        }
    }

    /** Reads the whole row of only one task of each array. */
    private Uni<?> restoreQueuedTasks(Map<String, List<TaskRows.Task>> byArray) {
        List<String> samples =
                byArray.values().stream().map(tasks -> tasks.get(0).id()).toList();
        return JobRow.among(session, poolId, samples)
                .invoke(rows -> rows.forEach(like -> {
                    List<TaskRows.Task> tasks = requireNonNull(byArray.get(like.submissionId()));
                    state.unfinishedTasks.merge(like.submissionId(), tasks.size(), Integer::sum);
                    state.lineUp(like, tasks);
                }));
    }

    private Uni<?> relearn() {
        return session.createSelectionQuery(
                        "select sequence, needs from JobRow where poolId = :pool and sequence > :after order by sequence",
                        Object[].class)
                .setParameter("pool", poolId)
                .setParameter("after", state.lastSequence - Packing.REMEMBERED)
                .getResultList()
                .invoke(rows -> rows.forEach(row -> state.scheduler.learn((Long) row[0], ((Needs) row[1]).demand())));
    }
}
