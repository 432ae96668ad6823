package io.tarn.node.healing;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Operation;
import io.tarn.events.v1.HealingStepped;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Transaction;
import io.tarn.node.health.Faults;
import io.tarn.node.health.GatewayContactRow;
import io.tarn.node.health.Hearing;
import io.tarn.node.nodes.NodeRow;
import io.tarn.node.nodes.PolicyRow;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.operations.OperationRow;
import io.tarn.node.operations.Operations;
import io.tarn.node.operations.Order;
import io.tarn.node.operations.Rollouts;
import io.tarn.node.runs.RunRow;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One pass of a pool's self-healing. What it has done is on the nodes' rows, so the next pass goes on from there. */
@Singleton
public final class Healer {
    private static final String SILENT =
            "select count(*) filter (where stale), count(*) from machine where state = 'IN_POOL'";

    /** Keeps one pass's hold of the lock short. */
    private static final int MOST_TREATED = 20;

    private final Operations operations;
    private final Rollouts rollouts;
    private final Runs runs;
    private final Standbys standbys;
    private final Breaker breaker;
    private final Duration delay;

    Healer(Operations operations, Rollouts rollouts, Runs runs, Standbys standbys, HealingSettings settings) {
        this.operations = operations;
        this.rollouts = rollouts;
        this.runs = runs;
        this.standbys = standbys;
        this.breaker = new Breaker(settings.breakerPercent(), settings.breakerWindow());
        this.delay = settings.delay();
    }

    /** Needs the {@link Inventory} lock. */
    public Uni<Void> mend(Transaction transaction, String poolId, Trace trace) {
        return PolicyRow.of(transaction.session(), poolId)
                .chain(policy -> !policy.healing
                        ? Uni.createFrom().voidItem()
                        : Ward.load(transaction.session(), policy)
                                .call(ward -> standbys.balance(transaction, ward, trace))
                                .call(ward -> setBreaker(transaction, ward, trace))
                                .chain(ward -> GatewayContactRow.hearing(transaction.session())
                                        .map(hearing -> due(ward, hearing, transaction.now()))
                                        .chain(due -> Transaction.each(
                                                due.entrySet(),
                                                each -> treat(transaction, each.getKey(), each.getValue(), trace)))));
    }

    /** What bars one replacement bars the next, so of the nodes that wait only the one that has waited longest is tried. */
    private Map<SeatedMachine, Ladder.Action> due(Ward ward, Hearing hearing, Instant now) {
        Map<SeatedMachine, Ladder.Action> due = new LinkedHashMap<>();
        int barred = 0;
        for (SeatedMachine each : ward.watched()) {
            NodeRow node = each.node();
            boolean lasting = node.faultTime != null
                    && (each.machine().stale
                            ? hearing.hasWaited(node.faultTime, delay)
                            : !now.isBefore(node.faultTime.plus(delay)));
            Ladder.Action action = Ladder.next(new Ladder.Facts(
                    node.healing,
                    Ward.isBroken(each),
                    lasting,
                    node.flapping,
                    node.operationId != null,
                    ward.policy().breakerTripped));
            boolean behindAnother =
                    action == Ladder.Action.REPLACE && node.healing == Ladder.Rung.BARRED && barred++ > 0;
            if (action != Ladder.Action.NONE && !behindAnother && due.size() < MOST_TREATED) {
                due.put(each, action);
            }
        }
        return due;
    }

    /** For a policy that has been turned off. */
    Uni<?> standDown(Transaction transaction, PolicyRow policy, Trace trace) {
        return Ward.load(transaction.session(), policy)
                .chain(ward -> standbys.balance(transaction, ward, trace))
                .chain(() -> cancelReplacements(
                        transaction, policy.poolId, operation -> true, "Self-healing was turned off."))
                .chain(() -> transaction.execute(
                        "update node set healing = $1 where pool_id = $2 and healing <> $1",
                        Ladder.Rung.UNTRIED.name(),
                        policy.poolId));
    }

    private Uni<Void> setBreaker(Transaction transaction, Ward ward, Trace trace) {
        PolicyRow policy = ward.policy();
        return reasonToTrip(transaction, ward).chain(reason -> {
            if (reason.isPresent() == policy.breakerTripped) {
                return Uni.createFrom().voidItem();
            }
            policy.breakerTripped = reason.isPresent();
            HealingLog.raise(
                    transaction,
                    policy.poolId,
                    HealingStepped.newBuilder()
                            .setStep(
                                    policy.breakerTripped
                                            ? HealingStepped.Step.BREAKER_TRIPPED
                                            : HealingStepped.Step.BREAKER_RESET)
                            .setMessage(reason.map(why -> "Self-healing has stopped, as " + why
                                            + ". Look for a common cause, such as the network.")
                                    .orElse("Self-healing goes on, as few enough nodes are broken.")),
                    trace);
            return policy.save(transaction)
                    .chain(() -> cancelReplacements(
                            transaction,
                            policy.poolId,
                            operation -> policy.breakerTripped,
                            "The breaker stopped self-healing."));
        });
    }

    private Uni<Optional<String>> reasonToTrip(Transaction transaction, Ward ward) {
        int together = breaker.together(ward.faultStarts());
        if (breaker.isTrippedByPool(together, ward.nodes())) {
            return Uni.createFrom().item(Optional.of(together + " of " + ward.nodes() + " nodes have failed together"));
        }
        return together == 0
                ? Uni.createFrom().item(Optional.empty())
                : transaction
                        .select(SILENT)
                        .map(rows -> Optional.of("most of the installation's nodes are silent")
                                .filter(why ->
                                        breaker.isTrippedByInstallation((Long) rows.get(0)[0], (Long) rows.get(0)[1])));
    }

    private Uni<?> treat(Transaction transaction, SeatedMachine patient, Ladder.Action action, Trace trace) {
        return switch (action) {
            case NONE -> Uni.createFrom().voidItem();
            case ISOLATE -> isolate(transaction, patient, trace);
            case REBOOT -> reboot(transaction, patient.node(), trace);
            case REPLACE -> replace(transaction, patient, trace);
            case RELEASE -> release(transaction, patient, trace);
        };
    }

    private Uni<?> isolate(Transaction transaction, SeatedMachine patient, Trace trace) {
        return RunRow.unfinishedOn(transaction.session(), List.of(patient.machine().id))
                .invoke(running -> HealingLog.tell(
                        transaction,
                        patient.node(),
                        HealingStepped.Step.ISOLATED,
                        (running.isEmpty() ? "gets no jobs. " : "gets no jobs, and those that it ran are requeued. ")
                                + Faults.describe(patient.faults()),
                        trace))
                .chain(running -> runs.takeBack(transaction, patient.machine(), running))
                .chain(() -> climb(transaction, patient.node(), Ladder.Rung.ISOLATED));
    }

    /** One that is refused, as with no program for it, leaves the replacement to the next pass. */
    private Uni<?> reboot(Transaction transaction, NodeRow node, Trace trace) {
        return climb(transaction, node, Ladder.Rung.TRIED)
                .chain(() -> begin(transaction, Operation.Type.REBOOT, node, trace))
                .invoke(decision -> {
                    if (decision instanceof Decision.Accepted<Operation> begun) {
                        HealingLog.tell(
                                transaction,
                                node,
                                HealingStepped.Step.REBOOTING,
                                "is being rebooted, in operation "
                                        + begun.plan().getId() + ".",
                                trace);
                    }
                });
    }

    private Uni<?> replace(Transaction transaction, SeatedMachine patient, Trace trace) {
        NodeRow node = patient.node();
        return begin(transaction, Operation.Type.REPLACE, node, trace).chain(decision -> {
            if (!(decision instanceof Decision.Refused<Operation> refused)) {
                HealingLog.tell(
                        transaction,
                        node,
                        HealingStepped.Step.REPLACING,
                        "is still broken, and is being replaced, in operation "
                                + decision.orThrow().getId() + ".",
                        trace);
                return climb(transaction, node, Ladder.Rung.TRIED);
            }
            if (node.healing == Ladder.Rung.BARRED) {
                return Uni.createFrom().voidItem();
            }
            HealingLog.tell(
                    transaction,
                    node,
                    HealingStepped.Step.WAITING,
                    "will be replaced once that is allowed. "
                            + refused.refusal().getMessage(),
                    trace);
            return climb(transaction, node, Ladder.Rung.BARRED);
        });
    }

    private Uni<?> release(Transaction transaction, SeatedMachine patient, Trace trace) {
        NodeRow node = patient.node();
        if (Ward.isWorking(patient)) {
            HealingLog.tell(transaction, node, HealingStepped.Step.HEALED, "is well again.", trace);
        }
        return cancelReplacements(
                        transaction,
                        node.poolId,
                        operation -> operation.id.equals(node.operationId),
                        "Node " + node.name + " no longer needs it.")
                .chain(() -> climb(transaction, node, Ladder.Rung.UNTRIED));
    }

    private Uni<Decision<Operation>> begin(Transaction transaction, Operation.Type type, NodeRow node, Trace trace) {
        return operations.begin(
                transaction, node.poolId, Order.automatic(type, node.name), new Operations.Origin("", trace, false));
    }

    private Uni<Void> cancelReplacements(
            Transaction transaction, String poolId, Predicate<OperationRow> which, String cause) {
        return OperationRow.runningIn(transaction.session(), poolId)
                .chain(running -> Transaction.each(
                        running.stream()
                                .filter(each -> each.type == Operation.Type.REPLACE
                                        && each.asked().getAutomatic()
                                        && which.test(each))
                                .toList(),
                        operation -> rollouts.cancel(transaction, operation, cause)));
    }

    /** Writes the one column, as an operation may have changed the node's row since it was read. */
    private static Uni<Void> climb(Transaction transaction, NodeRow node, Ladder.Rung rung) {
        return transaction
                .execute("update node set healing = $1 where id = $2", rung.name(), node.id)
                .replaceWithVoid();
    }
}
