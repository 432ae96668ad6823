package io.tarn.node;
import io.tarn.kit.store.Transaction;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.node.healing.Healer;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.atomic.AtomicInteger;
import io.tarn.node.provisioning.Programs;
import org.jboss.logging.Logger;
import io.vertx.core.Vertx;
import java.time.Duration;
import io.tarn.node.provisioning.Provisionings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;
import io.tarn.node.operations.Rollouts;
import io.tarn.kit.store.Signals;

/**
 * Carries operations and self-healing forward. All that they have done is in rows, so a pass can run on any replica and
 * after any crash. One runs every second, and at once after a signal.
 */
@Startup
@Singleton
final class Reconciler {
    private static final Logger LOG = Logger.getLogger(Reconciler.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final String POOLS_WITH_WORK = """
            select o.poolId from OperationRow o where o.state = RUNNING
            union select p.poolId from PolicyRow p where p.healing and (p.standbyNodes > 0 or p.breakerTripped or exists (
                select 1 from NodeRow n
                where n.poolId = p.poolId and (n.faultTime is not null or n.standby or n.healing <> UNTRIED)))""";

    private final Database database;
    private final Rollouts rollouts;
    private final Provisionings provisionings;
    private final Programs programs;
    private final Healer healer;
    private final AtomicInteger requests = new AtomicInteger();

    Reconciler(Database database, Rollouts rollouts, Provisionings provisionings, Programs programs, Healer healer, Signals signals, Vertx vertx) {
        this.database = database;
        this.rollouts = rollouts;
        this.provisionings = provisionings;
        this.programs = programs;
        this.healer = healer;
        signals.listen(Inventory.CHANGED, this::wake);
        vertx.setPeriodic(INTERVAL.toMillis(), timer -> wake());
    }

    private void wake() {
        if (requests.getAndIncrement() == 0) {
            run();
        }
    }

    private void run() {
        int served = requests.get();
        poolsWithWork()
                .chain(pools -> Transaction.each(pools, pool -> tolerating(advance(pool))))
                .chain(provisionings::settleAbandoned)
                .chain(programs::startDue)
                .plug(Reconciler::tolerating)
                .subscribe()
                .with(done -> {
                    if (requests.addAndGet(-served) > 0) {
                        run();
                    }
                });
    }

    private Uni<List<String>> poolsWithWork() {
        return database.read(session -> session.createSelectionQuery(POOLS_WITH_WORK, String.class).getResultList());
    }

    /** One transaction, so that a node which an operation gives back can become a standby before a job is placed on it. */
    private Uni<Void> advance(String poolId) {
        return database.transact(transaction -> Inventory.lock(transaction)
                .chain(() -> rollouts.advance(transaction, poolId))
                .chain(() -> healer.mend(transaction, poolId, Trace.start())));
    }

    private static Uni<Void> tolerating(Uni<Void> work) {
        return work.onFailure()
                .invoke(failure -> LOG.warn("Operations could not be carried forward, and will be tried again", failure))
                .onFailure()
                .recoverWithNull();
    }
}
