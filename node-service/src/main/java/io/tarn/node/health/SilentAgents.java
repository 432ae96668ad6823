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
        return transaction
                .session()
                .get(GatewayContactRow.class, GatewayContactRow.ONLY)
                .chain(row -> {
                    Hearing hearing = new Hearing(row.sinceTime, row.lastTime).pulse(transaction.now());
                    return transaction
                            .session()
                            .update(new GatewayContactRow(hearing))
                            .replaceWith(hearing);
                });
    }

    private Uni<Void> markStale(Transaction transaction, Instant silentBefore, Trace trace) {
        return transaction
                .session()
                .createSelectionQuery("from MachineRow where not stale and lastSeenTime < :time", MachineRow.class)
                .setParameter("time", silentBefore)
                .getResultList()
                .invoke(machines -> machines.forEach(machine -> {
                    machine.stale = true;
                    machine.session = null;
                    machine.announce(transaction, trace);
                }))
                .call(transaction::update)
                .chain(machines -> SeatedMachine.ofMachines(
                        transaction.session(),
                        machines.stream().map(machine -> machine.id).toList()))
                .chain(seated -> nodes.refresh(transaction, seated, trace));
    }

    private Uni<Void> loseRuns(Transaction transaction, Instant silentBefore, Trace trace) {
        return transaction
                .session()
                .createSelectionQuery(
                        "select id from MachineRow where stale and state = IN_POOL and lastSeenTime < :time",
                        String.class)
                .setParameter("time", silentBefore)
                .getResultList()
                .chain(machineIds -> RunRow.unfinishedOn(transaction.session(), machineIds))
                .chain(lost -> runs.lose(transaction, lost, "Its node's agent went silent.", trace));
    }
}
