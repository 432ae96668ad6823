package io.tarn.node.operations;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Operation;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.node.health.GatewayContactRow;
import io.tarn.node.health.Hearing;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.machines.Spares;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.provisioning.ProvisioningRow;
import io.tarn.node.runs.RunRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/** The rows that one operation's next moves depend on, and the changes that those moves make to them. */
final class Worksite {
    /** Those that are under way, and those that could begin if all of them ended. */
    private static final String IN_PLAY =
            "from TaskRow where operationId = :id and state = RUNNING and turn < :limit order by turn";

    final Transaction transaction;
    final OperationRow operation;
    final Operation asked;
    final Trace trace;
    final List<TaskRow> tasks = new ArrayList<>();
    Hearing hearing = new Hearing(Instant.EPOCH, Instant.EPOCH);

    /** By node id. */
    final Map<String, SeatedMachine> nodes = new HashMap<>();

    /** By machine id, as is the work. */
    final Map<String, List<RunRow>> runs = new HashMap<>();

    final Map<String, ProvisioningRow> work = new HashMap<>();

    /** By task id. */
    final Map<String, MachineRow> heldSpares = new HashMap<>();

    /** By flavor. */
    final Map<String, Spares> freeSpares = new HashMap<>();

    final Set<TaskRow> movedTasks = new LinkedHashSet<>();
    final Set<SeatedMachine> changedNodes = new LinkedHashSet<>();
    final Set<MachineRow> changedSpares = new LinkedHashSet<>();
    final List<ProvisioningRow> endedWork = new ArrayList<>();
    final List<ProvisioningRow> newWork = new ArrayList<>();
    final Map<MachineRow, List<RunRow>> interrupted = new LinkedHashMap<>();
    final Map<SeatedMachine, MachineRow> swaps = new LinkedHashMap<>();

    private Worksite(Transaction transaction, OperationRow operation) {
        this.transaction = transaction;
        this.operation = operation;
        this.asked = operation.asked();
        this.trace = new Trace(operation.trace);
    }

    static Uni<Worksite> load(Transaction transaction, OperationRow operation) {
        Worksite site = new Worksite(transaction, operation);
        Mutiny.StatelessSession session = transaction.session();
        return session.createSelectionQuery(IN_PLAY, TaskRow.class)
                .setParameter("id", operation.id)
                .setParameter("limit", operation.halted ? operation.size : operation.finished + 2 * operation.maxCount)
                .getResultList()
                .invoke(site.tasks::addAll)
                .chain(() -> SeatedMachine.ofNodes(
                        session, site.tasks.stream().map(task -> task.nodeId).toList()))
                .invoke(found -> found.forEach(each -> site.nodes.put(each.node().id, each)))
                .chain(() -> RunRow.unfinishedOn(session, site.machineIds()))
                .invoke(found -> site.runs.putAll(found.stream().collect(groupingBy(run -> run.machineId))))
                .chain(() ->
                        operation.type == Operation.Type.REPLACE ? site.loadSpares(session) : site.loadWork(session))
                .chain(() -> GatewayContactRow.hearing(session))
                .invoke(heard -> site.hearing = heard)
                .replaceWith(site);
    }

    private List<String> machineIds() {
        return nodes.values().stream().map(each -> each.machine().id).toList();
    }

    private Uni<?> loadWork(Mutiny.StatelessSession session) {
        if (tasks.stream().allMatch(task -> Steps.actionOf(task.step).isEmpty())) {
            return Uni.createFrom().voidItem();
        }
        return session.createSelectionQuery("from ProvisioningRow where operationId = :id", ProvisioningRow.class)
                .setParameter("id", operation.id)
                .getResultList()
                .invoke(found -> found.forEach(each -> work.put(each.machineId, each)));
    }

    private Uni<?> loadSpares(Mutiny.StatelessSession session) {
        return session.createSelectionQuery("from MachineRow where heldFor in :tasks", MachineRow.class)
                .setParameter("tasks", tasks.stream().map(task -> task.id).toList())
                .getResultList()
                .invoke(found -> found.forEach(each -> heldSpares.put(requireNonNull(each.heldFor), each)))
                .chain(() -> Transaction.each(
                        nodes.values().stream().map(each -> each.seat().flavor).collect(toSet()),
                        flavor -> Spares.of(session, flavor).invoke(spares -> freeSpares.put(flavor, spares))));
    }
}
