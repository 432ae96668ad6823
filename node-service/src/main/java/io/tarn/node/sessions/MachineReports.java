package io.tarn.node.sessions;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Provisioned;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stores what an agent says of its machine during a session. All agents' reports share commits. */
@Singleton
final class MachineReports {
    private final Database database;
    private final Nodes nodes;
    private final Signals signals;
    private final Batcher<Said, Boolean> batcher =
            new Batcher<>(said -> said.message().getSerializedSize(), (all, batch) -> commit(batch));

    private record Said(String machineId, AgentMessage message, Trace trace) {}

    MachineReports(Database database, Nodes nodes, Signals signals) {
        this.database = database;
        this.nodes = nodes;
        this.signals = signals;
    }

    /** Takes a message that is a Prepared, a Health or a Provisioned. */
    Uni<Void> store(String machineId, AgentMessage message, Trace trace) {
        return batcher.submit("all", new Said(machineId, message, trace)).replaceWithVoid();
    }

    private Uni<List<Decision<Boolean>>> commit(List<Said> batch) {
        return database.transact(transaction -> {
            Changes changes = new Changes(transaction);
            signals.sendAfterCommit(transaction, Inventory.CHANGED);
            return Inventory.lock(transaction)
                    .chain(() -> changes.load(batch))
                    .map(loaded -> batch.stream().map(changes::apply).toList())
                    .call(() -> changes.save(batch.get(0).trace()));
        });
    }

    /** What one batch does to the rows. */
    private final class Changes {
        private final Transaction transaction;
        private final Map<String, MachineRow> machines = new HashMap<>();
        private final Map<String, ProvisioningRow> asked = new HashMap<>();
        private final Map<String, MachineRow> changed = new HashMap<>();
        private final List<ProvisioningRow> answered = new ArrayList<>();
        /** By machine: the id of a new node, or of the replacement for which a spare is held. */
        private final List<Map.Entry<String, String>> prepared = new ArrayList<>();

        Changes(Transaction transaction) {
            this.transaction = transaction;
        }

        Uni<Void> load(List<Said> batch) {
            Set<String> ids = batch.stream()
                    .filter(said -> !said.message().hasPrepared())
                    .map(Said::machineId)
                    .collect(toSet());
            if (ids.isEmpty()) {
                return Uni.createFrom().voidItem();
            }
            return transaction
                    .session()
                    .createSelectionQuery(
                            "select m, p from MachineRow m left join ProvisioningRow p on p.machineId = m.id where m.id in :ids",
                            Object[].class)
                    .setParameter("ids", ids)
                    .getResultList()
                    .invoke(rows -> rows.forEach(row -> {
                        MachineRow machine = (MachineRow) row[0];
                        machines.put(machine.id, machine);
                        if (row[1] instanceof ProvisioningRow work) {
                            asked.put(machine.id, work);
                        }
                    }))
                    .replaceWithVoid();
        }

        Decision<Boolean> apply(Said said) {
            AgentMessage message = said.message();
            MachineRow machine = machines.get(said.machineId());
            if (message.hasPrepared()) {
                prepared.add(Map.entry(
                        said.machineId(),
                        AgentText.storable(message.getPrepared().getNodeId())));
            } else if (machine == null) {
                return Decision.refuse(AgentSession.superseded());
            } else if (message.hasHealth()) {
                change(machine, message.getHealth(), said.trace());
            } else {
                try {
                    answer(machine, message.getProvisioned(), said.trace());
                } catch (Refusal refusal) {
                    return Decision.refuse(refusal);
                }
            }
            return Decision.accept(true);
        }

        /** Changes nothing if it refuses. */
        private void answer(MachineRow machine, Provisioned answer, Trace trace) {
            ProvisioningRow work = asked.get(machine.id);
            if (work == null || !work.awaitsAgent() || !work.id.equals(answer.getId())) {
                return;
            }
            if (answer.hasHost()) {
                machine.setHost(Identity.recognise(machine.name, machine.host(), Identity.checked(answer.getHost()))
                        .orThrow());
                change(machine, answer.getHealth(), trace);
            }
            work.answer(AgentText.storable(answer.getFailure()), transaction.now());
            answered.add(work);
        }

        private void change(MachineRow machine, Health health, Trace trace) {
            machine.setHealth(health);
            machine.announce(transaction, trace);
            changed.put(machine.id, machine);
        }

        Uni<Void> save(Trace trace) {
            Set<String> touched = new HashSet<>(changed.keySet());
            prepared.forEach(each -> touched.add(each.getKey()));
            return transaction
                    .update(answered)
                    .chain(() -> transaction.update(changed.values()))
                    .chain(this::readyHeldSpares)
                    .chain(() -> SeatedMachine.ofMachines(transaction.session(), touched))
                    .chain(seated -> nodes.refresh(transaction, prepareAndKeepChanged(seated), trace))
                    .chain(() -> nodes.fillSeats(transaction, MachineRow.flavorsOfSpares(changed.values()), trace));
        }

        private Uni<?> readyHeldSpares() {
            return prepared.isEmpty()
                    ? Uni.createFrom().voidItem()
                    : transaction.execute(
                            "update machine set held_ready = true where (id, held_for) in (select * from unnest($1::text[], $2::text[]))",
                            prepared.stream().map(Map.Entry::getKey).toArray(String[]::new),
                            prepared.stream().map(Map.Entry::getValue).toArray(String[]::new));
        }

        private List<SeatedMachine> prepareAndKeepChanged(List<SeatedMachine> seated) {
            List<SeatedMachine> kept = new ArrayList<>();
            for (SeatedMachine each : seated) {
                boolean ready =
                        !each.node().prepared && prepared.contains(Map.entry(each.machine().id, each.node().id));
                each.node().prepared |= ready;
                if (ready || changed.containsKey(each.machine().id)) {
                    kept.add(each);
                }
            }
            return kept;
        }
    }
}
