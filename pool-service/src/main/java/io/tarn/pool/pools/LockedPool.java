package io.tarn.pool.pools;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Seat;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.seats.Resize;
import io.tarn.pool.seats.SeatFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.LockMode;

/**
 * A pool and its seats, held under the pool's lock until the transaction ends. Every change to either goes through here,
 * so that the pool's state, its version and its events always follow from its seats.
 */
final class LockedPool {
    private final Transaction transaction;
    private final Trace trace;
    private final PoolRow row;
    private final Pool before;
    private final Map<String, SeatRow> seats = new LinkedHashMap<>();
    private final List<SeatRow> opened = new ArrayList<>();
    private final Set<SeatRow> changed = new LinkedHashSet<>();

    private LockedPool(Transaction transaction, Trace trace, PoolRow row, Pool before, List<SeatRow> seats) {
        this.transaction = transaction;
        this.trace = trace;
        this.row = row;
        this.before = before;
        seats.forEach(seat -> this.seats.put(seat.id, seat));
    }

    static Uni<LockedPool> create(Transaction transaction, Trace trace, PoolRow row) {
        return transaction
                .lock("pool/" + row.project + "/" + row.name)
                .chain(() -> PoolRow.named(transaction.session(), row.project, row.name)
                        .getSingleResultOrNull())
                .onItem()
                .ifNotNull()
                .failWith(() -> new Refusal(
                                Reason.ALREADY_EXISTS,
                                "The project already has a pool " + Refusal.quote(row.name) + ".")
                        .with("pool", row.name))
                .chain(() -> transaction.session().insert(row))
                .map(done -> new LockedPool(transaction, trace, row, Pool.getDefaultInstance(), List.of()));
    }

    static Uni<LockedPool> named(Transaction transaction, Trace trace, String project, String name) {
        return PoolRow.require(
                        PoolRow.named(transaction.session(), project, name).setLockMode(LockMode.PESSIMISTIC_WRITE),
                        name)
                .chain(row -> withSeats(transaction, trace, row));
    }

    /** Gives null for a pool that never was. */
    static Uni<LockedPool> withId(Transaction transaction, Trace trace, String id) {
        return transaction
                .session()
                .get(PoolRow.class, id, LockMode.PESSIMISTIC_WRITE)
                .onItem()
                .ifNotNull()
                .transformToUni(row -> withSeats(transaction, trace, row));
    }

    private static Uni<LockedPool> withSeats(Transaction transaction, Trace trace, PoolRow row) {
        return SeatRow.notClosed(transaction.session(), row.id, 0)
                .getResultList()
                .map(seats -> new LockedPool(transaction, trace, row, row.toProto(), seats));
    }

    List<SeatFacts> seats() {
        return seats.values().stream().map(SeatRow::facts).toList();
    }

    void requireNotDeleting() {
        if (row.state == Pool.State.DELETING) {
            throw new Refusal(Reason.POOL_DELETING, "Pool " + Refusal.quote(row.name) + " is being deleted.")
                    .with("pool", row.name);
        }
    }

    void markDeleting() {
        row.state = Pool.State.DELETING;
    }

    void setTags(Map<String, String> tags) {
        row.setTags(tags);
    }

    void resize(Resize plan) {
        int number = seats.values().stream().mapToInt(seat -> seat.number).max().orElse(0);
        for (Map.Entry<String, Integer> wanted : plan.opening().entrySet()) {
            for (int i = 0; i < wanted.getValue(); i++) {
                SeatRow seat = new SeatRow(row, ++number, wanted.getKey(), transaction.now());
                seats.put(seat.id, seat);
                opened.add(seat);
                announce(seat);
            }
        }
        remove(plan.removal());
    }

    /** Marks the seats closing. Each closes when node-service says that it is empty. */
    void remove(Removal plan) {
        for (SeatFacts leaving : plan.seats()) {
            SeatRow seat = requireNonNull(seats.get(leaving.id()));
            if (leaving.isOpen() || (plan.force() && !seat.forced)) {
                seat.state = Seat.State.CLOSING;
                seat.forced = plan.force();
                changed.add(seat);
                announce(seat);
            }
        }
    }

    void nodeChanged(NodeChanged node) {
        SeatRow seat = seats.get(node.getSeatId());
        if (seat != null) {
            seat.node = node.getName();
            seat.nodeState = node.getState();
            seat.state = seat.state == Seat.State.CLOSING ? Seat.State.CLOSING : Seat.State.FILLED;
            changed.add(seat);
        }
    }

    void seatEmptied(String seatId, Instant time) {
        SeatRow seat = seats.remove(seatId);
        if (seat != null) {
            seat.state = Seat.State.CLOSED;
            seat.closeTime = time;
            changed.add(seat);
            announce(seat);
        }
    }

    Uni<Pool> save() {
        return transaction
                .insert(opened)
                .chain(() -> transaction.update(changed))
                .chain(() -> {
                    row.setStatus(PoolStatus.of(row.state, seats()));
                    if (row.toProto().equals(before)) {
                        return Uni.createFrom().item(before);
                    }
                    row.version++;
                    return transaction
                            .session()
                            .update(row)
                            .chain(() -> Flavors.named(transaction.session(), row.openSeats.fieldNames()))
                            .map(flavors -> announce(row.toProto(), flavors.values()));
                });
    }

    private Pool announce(Pool pool, Collection<Flavor> flavors) {
        PoolChanged event = PoolChanged.newBuilder()
                .setPool(pool)
                .setOldState(before.getState())
                .setOldCounts(before.getNodeCounts())
                .addAllFlavors(flavors)
                .build();
        transaction.raise(row.id, event, trace);
        return pool;
    }

    private void announce(SeatRow seat) {
        SeatChanged event = SeatChanged.newBuilder()
                .setPoolId(row.id)
                .setProject(row.project)
                .setPool(row.name)
                .setSeat(seat.toProto())
                .setForce(seat.forced)
                .build();
        transaction.raise(row.id, event, trace);
    }
}
