package io.tarn.node;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.healing.Healer;
import io.tarn.node.operations.Rollouts;
import io.tarn.node.provisioning.Programs;
import io.tarn.node.provisioning.Provisionings;
import io.tarn.node.sessions.Passes;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jboss.logging.Logger;

/**
 * Carries operations and self-healing forward. All that they have done is in rows, so a pass can run on any replica and
 * after any crash. One runs every second and after a signal, but only once it has rested for as long as the last took.
 */
@Startup
@Singleton
final class Reconciler {
    private static final Logger LOG = Logger.getLogger(Reconciler.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final String RUNNING = "select id from OperationRow where state = RUNNING order by number";
    private static final String POOLS_TO_MEND = """
            select p.poolId from PolicyRow p where p.healing and (p.standbyNodes > 0 or p.breakerTripped or exists (
                select 1 from NodeRow n
                where n.poolId = p.poolId and (n.faultTime is not null or n.standby or n.healing <> UNTRIED)))""";

    private final Database database;
    private final Rollouts rollouts;
    private final Provisionings provisionings;
    private final Programs programs;
    private final Healer healer;
    private final Vertx vertx;

    Reconciler(
            Database database,
            Rollouts rollouts,
            Provisionings provisionings,
            Programs programs,
            Healer healer,
            Signals signals,
            Vertx vertx) {
        this.database = database;
        this.rollouts = rollouts;
        this.provisionings = provisionings;
        this.programs = programs;
        this.healer = healer;
        this.vertx = vertx;
        Passes passes = new Passes(this::pass);
        signals.listen(Inventory.CHANGED, passes::request);
        vertx.setPeriodic(INTERVAL.toMillis(), timer -> passes.request());
    }

    private void pass(Runnable over) {
        long start = System.nanoTime();
        forEach(RUNNING, rollouts::advance)
                .chain(() ->
                        forEach(POOLS_TO_MEND, (transaction, pool) -> healer.mend(transaction, pool, Trace.start())))
                .chain(provisionings::settleAbandoned)
                .chain(programs::startDue)
                .plug(Reconciler::tolerating)
                .subscribe()
                .with(done -> vertx.setTimer(
                        1 + Duration.ofNanos(System.nanoTime() - start).toMillis(), rested -> over.run()));
    }

    /** A transaction for each, so that others get the lock in between and one that fails holds up no other. */
    private Uni<Void> forEach(String query, BiFunction<Transaction, String, Uni<Void>> step) {
        return database.read(session ->
                        session.createSelectionQuery(query, String.class).getResultList())
                .chain(ids -> Transaction.each(
                        ids,
                        id -> tolerating(database.transact(
                                transaction -> Inventory.lock(transaction).chain(() -> step.apply(transaction, id))))));
    }

    private static Uni<Void> tolerating(Uni<Void> work) {
        return work.onFailure()
                .invoke(failure ->
                        LOG.warn("Operations could not be carried forward, and will be tried again", failure))
                .onFailure()
                .recoverWithNull();
    }
}
