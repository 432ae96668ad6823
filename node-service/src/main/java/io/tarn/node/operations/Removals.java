package io.tarn.node.operations;

import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Operation;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import io.tarn.node.nodes.NodeRow;
import io.tarn.node.nodes.SeatedMachine;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps the record of nodes that leave their pools, and cancels what else they were in. */
@Singleton
public final class Removals {
    private final Rollouts rollouts;

    Removals(Rollouts rollouts) {
        this.rollouts = rollouts;
    }

    /** For filled seats that have just begun to close. Those that one call closed share a record. Needs the {@link Inventory} lock. */
    public Uni<Void> record(Transaction transaction, List<Event<SeatChanged>> closing) {
        return Transaction.each(
                closing.stream()
                        .collect(groupingBy(
                                event -> List.of(event.key(), event.trace()), LinkedHashMap::new, Collectors.toList()))
                        .values(),
                together -> SeatedMachine.ofSeats(
                                transaction.session(),
                                together.stream()
                                        .map(event -> event.payload().getSeat().getId())
                                        .toList())
                        .map(found -> found.stream()
                                .map(SeatedMachine::node)
                                .sorted(Comparator.comparing(node -> node.name))
                                .toList())
                        .call(leaving -> rollouts.withdraw(transaction, leaving, "was removed."))
                        .chain(leaving -> begin(transaction, together.get(0), leaving)));
    }

    private Uni<Void> begin(Transaction transaction, Event<SeatChanged> first, List<NodeRow> leaving) {
        Operation asked = Operation.newBuilder()
                .setType(Operation.Type.REMOVAL)
                .setPool(first.payload().getPool())
                .setUser(first.payload().getUser())
                .setForce(first.payload().getForce())
                .setMaxCount(leaving.size())
                .setCreateTime(Times.toProto(first.time()))
                .build();
        OperationRow operation = new OperationRow(asked, first.payload().getPoolId(), leaving.size(), first.trace());
        return rollouts.begin(
                transaction,
                operation,
                IntStream.range(0, leaving.size())
                        .mapToObj(turn ->
                                new TaskRow(operation, turn, leaving.get(turn), Admission.Goal.NONE, transaction.now()))
                        .toList());
    }
}
