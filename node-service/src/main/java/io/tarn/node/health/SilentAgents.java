package io.tarn.node.health;

import io.smallrye.mutiny.Uni;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.internal.v1.PulseResponse;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.NodeSettings;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.runs.RunRow;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** On each pulse of the gateway, acts on the agents that have been silent for too long. */
@Singleton
final class SilentAgents {
    private final Database database;
    private final NodeSettings settings;
    private final Nodes nodes;
    private final Runs runs;

    SilentAgents(Database database, NodeSettings settings, Nodes nodes, Runs runs) {
        this.database = database;
        this.settings = settings;
        this.nodes = nodes;
        this.runs = runs;
    }

    Uni<PulseResponse> pulse(Call call, PulseRequest request) {
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> hear(transaction))
                        .call(hearing -> Transaction.each(
                                hearing.silentBefore(settings.staleAfter()).stream()
                                        .toList(),
                                time -> markStale(transaction, time, call.trace())))
                        .call(hearing -> Transaction.each(
                                hearing.silentBefore(settings.lostAfter()).stream()
                                        .toList(),
                                time -> loseRuns(transaction, time, call.trace()))))
                .replaceWith(PulseResponse.getDefaultInstance());
    }

    private static Uni<Hearing> hear(Transaction transaction) {
        return GatewayContactRow.hearing(transaction.session())
                .map(before -> before.pulse(transaction.now()))
                .call(hearing -> transaction.session().update(new GatewayContactRow(hearing)));
    }

    private Uni<?> markStale(Transaction transaction, Instant silentBefore, Trace trace) {
        return mark(transaction, "not stale", silentBefore, trace, machine -> {
            machine.stale = true;
            machine.session = null;
        });
    }

    private Uni<Void> loseRuns(Transaction transaction, Instant silentBefore, Trace trace) {
        return mark(transaction, "stale and not lost", silentBefore, trace, machine -> machine.lost = true)
                .chain(machineIds -> RunRow.unfinishedOn(transaction.session(), machineIds))
                .chain(lost -> runs.lose(transaction, lost, "Its node's agent went silent.", trace));
    }

    /** Returns the ids of the machines that it has marked. */
    private Uni<List<String>> mark(
            Transaction transaction, String which, Instant silentBefore, Trace trace, Consumer<MachineRow> mark) {
        return transaction
                .session()
                .createSelectionQuery("from MachineRow where " + which + " and lastSeenTime < :time", MachineRow.class)
                .setParameter("time", silentBefore)
                .getResultList()
                .invoke(machines -> machines.forEach(mark.andThen(machine -> machine.announce(transaction, trace))))
                .call(transaction::update)
                .map(machines -> machines.stream().map(machine -> machine.id).toList())
                .call(ids -> SeatedMachine.ofMachines(transaction.session(), ids)
                        .chain(seated -> nodes.refresh(transaction, seated, trace)));
    }
}
