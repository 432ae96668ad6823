package io.tarn.node.nodes;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Seat;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.operations.Removals;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Follows pool-service's seats: fills those that open, freezes and thaws their nodes, and empties those that begin to close. */
@Singleton
public final class Seats {
    private final Nodes nodes;
    private final Runs runs;
    private final Removals removals;

    Seats(Nodes nodes, Runs runs, Removals removals) {
        this.removals = removals;
        this.nodes = nodes;
        this.runs = runs;
    }

    /** Needs the {@link Inventory} lock. */
    public Uni<Void> apply(Transaction transaction, List<Event<SeatChanged>> events) {
        if (events.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Trace trace = events.get(0).trace();
        Set<String> ids =
                events.stream().map(event -> event.payload().getSeat().getId()).collect(toSet());
        return transaction
                .session()
                .createSelectionQuery("from SeatRow where id in :ids", SeatRow.class)
                .setParameter("ids", ids)
                .getResultList()
                .chain(known -> follow(transaction, known, events, trace));
    }

    private Uni<Void> follow(
            Transaction transaction, List<SeatRow> known, List<Event<SeatChanged>> events, Trace trace) {
        Map<String, SeatRow> byId = new HashMap<>();
        known.forEach(seat -> byId.put(seat.id, seat));
        List<SeatRow> opened = new ArrayList<>();
        Set<String> interrupted = new HashSet<>();
        List<Event<SeatChanged>> leaving = new ArrayList<>();
        for (Event<SeatChanged> event : events) {
            Seat told = event.payload().getSeat();
            if (told.getState() == Seat.State.WAITING && !byId.containsKey(told.getId())) {
                SeatRow seat = new SeatRow(event.payload(), event.time());
                byId.put(seat.id, seat);
                opened.add(seat);
            }
            Optional.ofNullable(byId.get(told.getId())).ifPresent(seat -> {
                if (seat.filled && !seat.closing && told.getState() == Seat.State.CLOSING) {
                    leaving.add(event);
                }
                seat.follow(told);
            });
            if (event.payload().getForce() || told.getFrozen()) {
                interrupted.add(told.getId());
            }
        }
        List<SeatRow> dropped = byId.values().stream()
                .filter(seat -> seat.closing && !seat.filled)
                .toList();
        dropped.forEach(
                seat -> transaction.raise(seat.poolId, Nodes.emptied(seat).build(), trace));
        return transaction
                .insert(opened)
                .chain(() -> transaction.update(known))
                .chain(() -> transaction.delete(dropped))
                .chain(() -> removals.record(transaction, leaving))
                .chain(() -> SeatedMachine.ofSeats(
                        transaction.session(),
                        known.stream().map(seat -> seat.id).toList()))
                .chain(filled -> updateNodes(transaction, filled, interrupted, trace))
                .chain(() -> nodes.fillSeats(
                        transaction, opened.stream().map(seat -> seat.flavor).collect(toSet()), trace));
    }

    private Uni<Void> updateNodes(
            Transaction transaction, List<SeatedMachine> filled, Set<String> interruptedSeats, Trace trace) {
        return nodes.refresh(
                        transaction,
                        filled.stream()
                                .filter(each ->
                                        each.node().state != each.status().state())
                                .toList(),
                        trace)
                .chain(() ->
                        runs.interrupt(transaction, machineIds(filled, seat -> interruptedSeats.contains(seat.id))))
                .chain(() -> nodes.releaseEmptied(transaction, machineIds(filled, seat -> seat.closing), trace));
    }

    private static List<String> machineIds(List<SeatedMachine> filled, Predicate<SeatRow> wanted) {
        return filled.stream()
                .filter(each -> wanted.test(each.seat()))
                .map(each -> each.machine().id)
                .toList();
    }
}
