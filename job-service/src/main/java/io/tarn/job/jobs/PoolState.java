package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Pool;
import io.tarn.events.v1.PoolChanged;
import io.tarn.job.scheduler.Admission;
import io.tarn.job.scheduler.Demand;
import io.tarn.job.scheduler.Offer;
import io.tarn.job.scheduler.Schedule;
import io.tarn.job.scheduler.Wait;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

/** What a pool's writer keeps in memory between transactions. All of it can be read back from the rows. */
final class PoolState {
    final Schedule schedule;
    long lastSequence;

    private PoolChanged description;
    private @Nullable Admission admission;

    private PoolState(Schedule schedule, PoolChanged description, long lastSequence) {
        this.schedule = schedule;
        this.description = description;
        this.lastSequence = lastSequence;
    }

    static Uni<PoolState> load(Transaction transaction, String poolId) {
        return loadWithoutQueue(transaction.session(), poolId)
                .call(state -> JobRow.forEachIn(
                        transaction.session(),
                        poolId,
                        List.of(Job.State.QUEUED),
                        job -> state.schedule.enqueue(job.waiting())));
    }

    /** The pool, its nodes and what is placed on them. */
    static Uni<PoolState> loadWithoutQueue(Mutiny.StatelessSession session, String poolId) {
        Schedule schedule = new Schedule();
        return session.createSelectionQuery("from NodeRow where poolId = :pool", NodeRow.class)
                .setParameter("pool", poolId)
                .getResultList()
                .invoke(nodes -> nodes.forEach(node -> schedule.putNode(node.offer())))
                .chain(() -> JobRow.forEachIn(session, poolId, Lifecycle.PLACED, job -> schedule.hold(job.placement())))
                .chain(() -> session.createNativeQuery("""
                                select coalesce(description, '') as description,
                                    (select coalesce(max(sequence), 0) from job where pool_id = ?1) as last_sequence
                                from pool where id = ?1""", Object[].class)
                        .setParameter(1, poolId)
                        .getSingleResult())
                .map(row -> new PoolState(schedule, Blobs.read(PoolChanged.parser(), (byte[]) row[0]), (Long) row[1]));
    }

    Wait explain(Demand demand) {
        return admission().outgrown(demand).orElseGet(() -> schedule.explain(demand));
    }

    Pool pool() {
        return description.getPool();
    }

    boolean isDeleting() {
        return pool().getState() == Pool.State.DELETING || pool().getState() == Pool.State.DELETED;
    }

    void describe(PoolChanged changed) {
        description = changed;
        admission = null;
    }

    void putNode(Offer offer) {
        schedule.putNode(offer);
        admission = null;
    }

    void removeNode(String nodeId) {
        schedule.removeNode(nodeId);
        admission = null;
    }

    Admission admission() {
        if (admission == null) {
            admission = new Admission(description, schedule.offers());
        }
        return admission;
    }
}
