package io.tarn.node.sessions;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Provisioned;
import io.tarn.api.v1.Machine;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.AgentText;
import io.tarn.node.Inventory;
import io.tarn.node.machines.Identity;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.provisioning.ProvisioningRow;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stores what an agent says of its machine during a session. */
@Singleton
final class MachineReports {
    private final Database database;
    private final Nodes nodes;
    private final Signals signals;

    MachineReports(Database database, Nodes nodes, Signals signals) {
        this.database = database;
        this.nodes = nodes;
        this.signals = signals;
    }

    /** Of a new node, or of a spare that is held for a replacement. */
    Uni<Void> prepared(String machineId, String nodeId, Trace trace) {
        return store(transaction -> SeatedMachine.ofMachines(transaction.session(), List.of(machineId))
                .call(seated -> seated.isEmpty()
                        ? transaction.execute(
                                "update machine set held_ready = true where id = $1 and held_for = $2",
                                machineId,
                                AgentText.storable(nodeId))
                        : Uni.createFrom().voidItem())
                .map(seated -> seated.stream()
                        .filter(each -> each.node().id.equals(nodeId) && !each.node().prepared)
                        .toList())
                .invoke(waiting -> waiting.forEach(each -> each.node().prepared = true))
                .chain(ready -> nodes.refresh(transaction, ready, trace)));
    }

    Uni<Void> health(String machineId, Health health, Trace trace) {
        return store(transaction -> change(transaction, machineId, trace, machine -> machine.setHealth(health)));
    }

    Uni<Void> provisioned(String machineId, Provisioned answer, Trace trace) {
        return store(transaction -> transaction
                .session()
                .get(ProvisioningRow.class, machineId)
                .chain(asked -> {
                    if (asked == null || !asked.awaitsAgent() || !asked.id.equals(answer.getId())) {
                        return Uni.createFrom().voidItem();
                    }
                    asked.answer(AgentText.storable(answer.getFailure()), transaction.now());
                    return transaction
                            .session()
                            .update(asked)
                            .call(() -> answer.hasHost()
                                    ? change(transaction, machineId, trace, machine -> {
                                        machine.setHost(Identity.recognise(
                                                        machine.name,
                                                        machine.host(),
                                                        Identity.checked(answer.getHost()))
                                                .orThrow());
                                        machine.setHealth(answer.getHealth());
                                    })
                                    : Uni.createFrom().voidItem());
                }));
    }

    private Uni<Void> change(Transaction transaction, String machineId, Trace trace, Consumer<MachineRow> change) {
        return transaction
                .session()
                .get(MachineRow.class, machineId)
                .invoke(change.andThen(machine -> machine.announce(transaction, trace)))
                .call(machine -> transaction.session().update(machine))
                .chain(machine -> machine.state == Machine.State.SPARE
                        ? nodes.fillSeats(transaction, Set.of(machine.flavor), trace)
                        : SeatedMachine.ofMachines(transaction.session(), List.of(machineId))
                                .chain(seated -> nodes.refresh(transaction, seated, trace)));
    }

    private Uni<Void> store(Function<Transaction, Uni<Void>> work) {
        return database.transact(transaction -> Inventory.lock(transaction)
                .chain(() -> work.apply(transaction))
                .invoke(() -> signals.sendAfterCommit(transaction, Inventory.CHANGED)));
    }
}
