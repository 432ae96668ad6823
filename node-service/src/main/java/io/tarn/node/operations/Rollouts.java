package io.tarn.node.operations;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.healing.HealingLog;
import io.tarn.node.nodes.NodeRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.PolicyRow;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.provisioning.Provisionings;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stores operations and moves them on as far as they can go. Every method needs the {@link Inventory} lock. */
@Singleton
public final class Rollouts {
    private static final Duration KEPT = Duration.ofDays(365);

    private final Nodes nodes;
    private final Runs runs;
    private final Provisionings provisionings;
    private final Signals signals;

    Rollouts(Nodes nodes, Runs runs, Provisionings provisionings, Signals signals, Chores chores) {
        this.nodes = nodes;
        this.runs = runs;
        this.provisionings = provisionings;
        this.signals = signals;
        chores.forget("operation", "end_time", KEPT);
    }

    public Uni<Void> advance(Transaction transaction, String operationId) {
        return transaction
                .session()
                .get(OperationRow.class, operationId)
                .chain(operation -> advance(transaction, operation, Set.of()));
    }

    public Uni<Void> cancel(Transaction transaction, OperationRow operation, String cause) {
        operation.cancel(cause);
        return transaction.session().update(operation).chain(() -> advance(transaction, operation, Set.of()));
    }

    /** Takes nodes out of the operations that they are in. A drain goes on with its other nodes; the rest are cancelled. */
    Uni<Void> withdraw(Transaction transaction, List<NodeRow> leaving, String why) {
        Map<String, List<NodeRow>> byOperation = leaving.stream()
                .filter(node -> node.operationId != null)
                .collect(groupingBy(node -> requireNonNull(node.operationId)));
        return Transaction.each(
                byOperation.entrySet(),
                entry -> transaction
                        .session()
                        .get(OperationRow.class, entry.getKey())
                        .chain(operation -> {
                            if (operation.type != Operation.Type.DRAIN
                                    || operation.finished + entry.getValue().size() == operation.size) {
                                operation.cancel("Node " + entry.getValue().get(0).name + " " + why);
                            }
                            return advance(
                                    transaction,
                                    operation,
                                    entry.getValue().stream()
                                            .map(node -> node.id)
                                            .collect(toSet()));
                        }));
    }

    /** The nodes must be in no operation. */
    Uni<Void> begin(Transaction transaction, OperationRow operation, List<TaskRow> tasks) {
        operation.announce(transaction, Operation.State.STATE_UNSPECIFIED);
        return catchUpRemovals(transaction, operation.poolId)
                .chain(() -> transaction.select(
                        "select coalesce(max(number), 0) + 1 from operation where pool_id = $1", operation.poolId))
                .invoke(next -> operation.number = (Long) next.get(0)[0])
                .chain(() -> transaction.session().insert(operation))
                .chain(() -> transaction.insert(tasks))
                .chain(() -> transaction.execute(
                        "update node set operation_id = $1, doing = $2 where id = any ($3)",
                        operation.id,
                        Wording.doing(operation.type, NodeProgress.Step.WAITING_FOR_TURN),
                        tasks.stream().map(task -> task.nodeId).toArray(String[]::new)))
                .chain(() -> advance(transaction, operation, Set.of()));
    }

    private Uni<Void> advance(Transaction transaction, OperationRow operation, Set<String> withdrawnNodeIds) {
        return Worksite.load(transaction, operation)
                .invoke(site -> site.tasks.forEach(
                        task -> new Task(site, task, provisionings).advance(withdrawnNodeIds.contains(task.nodeId))))
                .call(this::interruptRuns)
                .chain(site -> site.movedTasks.isEmpty() ? Uni.createFrom().voidItem() : save(site));
    }

    /** A machine can leave and come back as a new node before the next pass, and its name must not be in two records at once. */
    private Uni<Void> catchUpRemovals(Transaction transaction, String poolId) {
        return OperationRow.runningIn(transaction.session(), poolId)
                .map(running -> running.stream()
                        .filter(each -> each.type == Operation.Type.REMOVAL)
                        .toList())
                .chain(removals -> Transaction.each(removals, removal -> advance(transaction, removal, Set.of())));
    }

    private Uni<Void> interruptRuns(Worksite site) {
        return Transaction.each(
                site.interrupted.entrySet(), each -> runs.takeBack(site.transaction, each.getKey(), each.getValue()));
    }

    private Uni<Void> save(Worksite site) {
        Transaction transaction = site.transaction;
        signals.sendAfterCommit(transaction, Inventory.CHANGED);
        site.changedSpares.forEach(spare -> signals.sendAfterCommit(transaction, Nodes.seated(spare.id)));
        return transaction
                .update(site.movedTasks)
                .chain(() -> transaction.session().update(site.operation))
                .chain(() -> provisionings.end(transaction, site.endedWork))
                .chain(() -> provisionings.begin(transaction, site.newWork))
                .chain(() -> transaction.update(site.changedSpares))
                .chain(() -> Transaction.each(
                        site.swaps.entrySet(),
                        swap -> nodes.swap(transaction, swap.getKey(), swap.getValue(), site.trace)))
                .chain(() -> nodes.refresh(transaction, List.copyOf(site.changedNodes), site.trace))
                .invoke(() -> announce(site))
                .chain(() -> nodes.fillSeats(
                        transaction,
                        site.changedSpares.stream().map(spare -> spare.flavor).collect(toSet()),
                        site.trace))
                .call(() -> adoptDriver(site));
    }

    private static void announce(Worksite site) {
        // A removal's nodes say as much by leaving.
        if (site.operation.type != Operation.Type.REMOVAL) {
            site.movedTasks.forEach(task -> site.operation.announce(site.transaction, task));
        }
        if (site.operation.state != Operation.State.RUNNING) {
            site.operation.announce(site.transaction, Operation.State.RUNNING);
        }
        if (site.asked.getAutomatic()) {
            site.swaps.forEach(
                    (old, spare) -> HealingLog.replaced(site.transaction, old.node(), spare.name, site.trace));
        }
    }

    /** An upgrade that leaves no accelerator node behind, but those that have joined meanwhile, sets the pool's version. */
    private static Uni<?> adoptDriver(Worksite site) {
        if (site.operation.type != Operation.Type.DRIVER_UPGRADE || site.operation.state != Operation.State.SUCCEEDED) {
            return Uni.createFrom().voidItem();
        }
        String version = site.asked.getDriverVersion();
        return SeatedMachine.withAccelerators(site.transaction.session(), site.operation.poolId)
                .chain(all -> all.stream()
                                .filter(each ->
                                        !each.node().createTime.isAfter(Times.fromProto(site.asked.getCreateTime())))
                                .allMatch(each ->
                                        each.machine().host().getDriverVersion().equals(version))
                        ? PolicyRow.of(site.transaction.session(), site.operation.poolId)
                                .invoke(policy -> policy.driverVersion = version)
                                .chain(policy -> policy.save(site.transaction))
                        : Uni.createFrom().voidItem());
    }
}
