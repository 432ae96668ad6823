package io.tarn.node.nodes;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Seat;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows pool-service's seats: fills those that open, and empties those that begin to close. */
@Singleton
public final class Seats {
    private final Nodes nodes;
    private final Runs runs;

    Seats(Nodes nodes, Runs runs) {
        this.nodes = nodes;
        this.runs = runs;
    }

    /** Needs the {@link Inventory} lock. */
    public Uni<Void> apply(Transaction transaction, List<Event<SeatChanged>> events) {
        if (events.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Trace trace = events.get(0).trace();
        List<SeatRow> opened = events.stream()
                .filter(event -> event.payload().getSeat().getState() == Seat.State.WAITING)
                .map(event -> new SeatRow(event.payload(), event.time()))
                .toList();
        Map<String, Boolean> forcedBySeat = events.stream()
                .map(Event::payload)
                .filter(change -> change.getSeat().getState() == Seat.State.CLOSING)
                .collect(toMap(change -> change.getSeat().getId(), SeatChanged::getForce, Boolean::logicalOr));
        return transaction
                .insert(opened)
                .chain(() -> dropUnfilled(transaction, forcedBySeat.keySet(), trace))
                .chain(() -> SeatedMachine.ofSeats(transaction.session(), forcedBySeat.keySet()))
                .chain(leaving -> empty(transaction, leaving, forcedBySeat, trace))
                .chain(() -> nodes.fillSeats(
                        transaction, opened.stream().map(seat -> seat.flavor).collect(toSet()), trace));
    }

    private static Uni<Void> dropUnfilled(Transaction transaction, Set<String> seatIds, Trace trace) {
        return transaction
                .session()
                .createSelectionQuery("from SeatRow where id in :ids and not filled", SeatRow.class)
                .setParameter("ids", seatIds)
                .getResultList()
                .invoke(seats -> seats.forEach(seat ->
                        transaction.raise(seat.poolId, Nodes.emptied(seat).build(), trace)))
                .chain(transaction::delete);
    }

    private Uni<Void> empty(
            Transaction transaction, List<SeatedMachine> leaving, Map<String, Boolean> forcedBySeat, Trace trace) {
        leaving.forEach(each -> each.seat().closing = true);
        List<String> forced = leaving.stream()
                .filter(each -> forcedBySeat.getOrDefault(each.seat().id, false))
                .map(each -> each.machine().id)
                .toList();
        return transaction
                .update(leaving.stream().map(SeatedMachine::seat).toList())
                .chain(() -> nodes.refresh(transaction, leaving, trace))
                .chain(() -> runs.interrupt(transaction, forced))
                .chain(() -> nodes.releaseEmptied(
                        transaction,
                        leaving.stream().map(each -> each.machine().id).toList(),
                        trace));
    }
}
