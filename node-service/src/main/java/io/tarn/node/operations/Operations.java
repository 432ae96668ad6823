package io.tarn.node.operations;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Operation;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import io.tarn.node.machines.KnownFlavors;
import io.tarn.node.nodes.NodeRow;
import io.tarn.node.nodes.PolicyRow;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.provisioning.Provisionings;
import io.tarn.node.runs.RunRow;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.reactive.mutiny.Mutiny;

/** Begins what is ordered, if it is admitted. */
@Singleton
public final class Operations {
    private static final String REPLACEMENTS = """
            select (select count(*) from node n join seat s on s.id = n.seat_id where n.pool_id = $1 and not s.closing),
                count(*) filter (where t.state = 'RUNNING'),
                count(*) filter (where t.state = 'SUCCEEDED' and t.end_time > $2)
            from operation o join task t on t.operation_id = o.id
            where o.pool_id = $1 and o.type = 'REPLACE' and (o.end_time is null or o.end_time > $2)""";

    private final Rollouts rollouts;
    private final Admission admission;
    private final Duration replacementTimeout;

    Operations(Rollouts rollouts, Provisionings provisionings, ReplacementSettings settings) {
        this.rollouts = rollouts;
        this.admission = new Admission(
                provisionings.provisioner(),
                new ReplacementQuota(settings.dailyPercent(), settings.concurrentPercent()));
        this.replacementTimeout = settings.timeout();
    }

    /** Who orders it, which is nobody for self-healing, and whether they only want to know what it would do. */
    public record Origin(String user, Trace trace, boolean validateOnly) {}

    /** Needs the {@link Inventory} lock. A refusal has changed nothing. */
    public Uni<Decision<Operation>> begin(Transaction transaction, String poolId, Order order, Origin origin) {
        return nodesOf(transaction.session(), poolId, order)
                .chain(nodes -> poolFacts(transaction, poolId)
                        .chain(pool -> nodeFacts(transaction.session(), nodes)
                                .map(facts -> admission.decide(order, pool, facts)))
                        .chain(decision -> decision instanceof Decision.Refused<Admission.Plan> refused
                                ? Uni.createFrom().item(Decision.refuse(refused.refusal()))
                                : carryOut(transaction, order, origin, nodes, decision.orThrow())
                                        .map(Decision::accept)));
    }

    private static Uni<List<SeatedMachine>> nodesOf(Mutiny.StatelessSession session, String poolId, Order order) {
        if (order.type() != Operation.Type.DRIVER_UPGRADE || !order.nodes().isEmpty()) {
            return SeatedMachine.named(session, poolId, order.nodes());
        }
        return SeatedMachine.withAccelerators(session, poolId).invoke(all -> {
            if (all.isEmpty()) {
                throw Refusal.invalid(
                        "nodes", "is by default every node that has accelerators, and the pool has none.");
            }
        });
    }

    private static Uni<Admission.PoolFacts> poolFacts(Transaction transaction, String poolId) {
        return transaction
                .select(
                        REPLACEMENTS,
                        poolId,
                        transaction.now().minus(ReplacementQuota.DAY).atOffset(ZoneOffset.UTC))
                .map(rows -> Stream.of(rows.get(0))
                        .mapToInt(count -> ((Long) count).intValue())
                        .toArray())
                .chain(counts -> OperationRow.runningIn(transaction.session(), poolId)
                        .chain(running -> PolicyRow.of(transaction.session(), poolId)
                                .map(policy -> new Admission.PoolFacts(
                                        running.stream().collect(toMap(each -> each.id, each -> each.type)),
                                        new ReplacementQuota.Use(counts[0], counts[1], counts[2]),
                                        policy.driverVersion))));
    }

    private static Uni<List<Admission.NodeFacts>> nodeFacts(
            Mutiny.StatelessSession session, List<SeatedMachine> nodes) {
        return KnownFlavors.operatingSystems(session)
                .chain(systems -> RunRow.holdingsOn(
                                session,
                                nodes.stream().map(each -> each.machine().id).toList())
                        .map(holdings -> nodes.stream()
                                .map(each -> new Admission.NodeFacts(
                                        each.node().name,
                                        each.node().state,
                                        Objects.requireNonNullElse(each.node().operationId, ""),
                                        each.machine().stale,
                                        each.machine().host(),
                                        each.accelerators(),
                                        systems.getOrDefault(each.seat().flavor, List.of()),
                                        holdings.getOrDefault(each.machine().id, List.of())))
                                .toList()));
    }

    private Uni<Operation> carryOut(
            Transaction transaction, Order order, Origin origin, List<SeatedMachine> seated, Admission.Plan plan) {
        Instant now = transaction.now();
        List<NodeRow> nodes = seated.stream().map(SeatedMachine::node).toList();
        Operation.Builder asked = order.asked().toBuilder()
                .setPool(seated.get(0).seat().pool)
                .setUser(origin.user())
                .setCreateTime(Times.toProto(now))
                .setMaxCount(order.pace().atOnce(nodes.size()));
        (order.type() == Operation.Type.REPLACE ? Optional.of(replacementTimeout) : order.deadline())
                .ifPresent(time -> asked.setDeadlineTime(Times.toProto(now.plus(time))));
        OperationRow operation = new OperationRow(asked.build(), nodes.get(0).poolId, nodes.size(), origin.trace());
        List<TaskRow> tasks = IntStream.range(0, nodes.size())
                .mapToObj(turn -> new TaskRow(
                        operation, turn, nodes.get(turn), plan.goals().get(turn), now))
                .toList();
        if (origin.validateOnly()) {
            return Uni.createFrom()
                    .item(operation
                            .toProto(tasks)
                            .clearId()
                            .clearState()
                            .addAllJobs(plan.jobs())
                            .build());
        }
        List<NodeRow> commented = order.comment().isEmpty() ? List.of() : nodes;
        commented.forEach(node -> node.comment = order.comment());
        return transaction
                .update(commented)
                .chain(() -> rollouts.withdraw(transaction, nodes, "was resumed."))
                .chain(() -> rollouts.begin(transaction, operation, tasks))
                .chain(() -> TaskRow.of(transaction.session(), List.of(operation.id)))
                .map(begun -> operation.toProto(begun).addAllJobs(plan.jobs()).build());
    }
}
