package io.tarn.job.queues;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.job.reservations.ReservationRow;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.QueuePolicy;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.hibernate.reactive.mutiny.Mutiny;

/** A pool's queues and reservations, as its writer needs them. Immutable. */
public final class PoolRules {
    private final SortedMap<String, QueueRules> queues;
    private final List<Booking> bookings;

    private PoolRules(SortedMap<String, QueueRules> queues, List<Booking> bookings) {
        this.queues = queues;
        this.bookings = bookings;
    }

    public static Uni<PoolRules> load(Mutiny.StatelessSession session, String poolId) {
        return queuesOf(session, poolId)
                .chain(queues -> ReservationRow.of(session, poolId)
                        .map(rows -> new PoolRules(
                                queues,
                                rows.stream().map(ReservationRow::booking).toList())));
    }

    /** By name, the default one included. */
    static Uni<SortedMap<String, QueueRules>> queuesOf(Mutiny.StatelessSession session, String poolId) {
        return QueueRow.of(session, poolId).map(rows -> {
            SortedMap<String, QueueRules> queues = new TreeMap<>();
            queues.put(QueuePolicy.DEFAULT, QueueRules.of(QueuePolicy.DEFAULT, QueueSettings.getDefaultInstance()));
            rows.forEach(row -> queues.put(row.name, QueueRules.of(row.name, row.settings())));
            return queues;
        });
    }

    /** Gives a replacement its node's place in queues and reservations. Load the rules again afterwards. */
    public static Uni<?> nodeReplaced(Transaction transaction, String poolId, String oldName, String newName) {
        return QueueRow.of(transaction.session(), poolId)
                .chain(rows -> transaction.update(rows.stream()
                        .filter(row -> row.settings().getNodesList().contains(oldName))
                        .map(row -> new QueueRow(poolId, row.name, renamed(row.settings(), oldName, newName)))
                        .toList()))
                .chain(() -> transaction.execute(
                        "update reservation set nodes = array_replace(nodes, $2, $3) where pool_id = $1 and $2 = any (nodes)",
                        poolId,
                        oldName,
                        newName));
    }

    private static QueueSettings renamed(QueueSettings settings, String oldName, String newName) {
        return settings.toBuilder()
                .setNodes(settings.getNodesList().indexOf(oldName), newName)
                .build();
    }

    public List<QueuePolicy> policies() {
        return queues.values().stream().map(QueueRules::policy).toList();
    }

    /** Some may have ended. */
    public List<Booking> bookings() {
        return bookings;
    }

    /** The request as its queue takes it: with the queue's name, and the queue's time limit if it had none. */
    public Decision<SubmitJobRequest> admit(SubmitJobRequest request, Demand demand) {
        String name = request.getQueue().isEmpty() ? QueuePolicy.DEFAULT : request.getQueue();
        QueueRules queue = queues.get(name);
        if (queue == null) {
            return Decision.refuse(new Refusal(
                            Reason.UNKNOWN_QUEUE,
                            "The pool has no queue " + Refusal.quote(name) + ". 'tarn queue list' shows them.")
                    .with("queues", String.join(", ", queues.keySet())));
        }
        return queue.admit(request, demand);
    }
}
