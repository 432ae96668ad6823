package io.tarn.node.nodes;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Times;
import io.tarn.node.AgentText;
import io.tarn.node.machines.Enforcements;
import io.tarn.node.machines.KnownFlavors;
import io.tarn.node.provisioning.Provisioner;
import io.tarn.node.provisioning.Provisionings;
import io.tarn.node.runs.Holding;
import io.tarn.node.runs.RunRow;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

/** Nodes as callers see them. */
@Singleton
final class NodeViews {
    private static final Interner<String> POOL_NAMES = Interners.newWeakInterner();

    private final Nodes nodes;
    private final Provisioner provisioner;

    NodeViews(Nodes nodes, Provisionings provisionings) {
        this.nodes = nodes;
        this.provisioner = provisionings.provisioner();
    }

    Uni<List<Node>> describe(Mutiny.StatelessSession session, List<SeatedMachine> page) {
        return KnownFlavors.operatingSystems(session)
                .chain(systems -> holdings(session, page)
                        .map(holdings -> page.stream()
                                .map(seated -> describe(
                                        seated,
                                        load(seated, holdings),
                                        systems.getOrDefault(seated.seat().flavor, List.of())))
                                .toList()));
    }

    Uni<List<Outline>> outline(Mutiny.StatelessSession session, List<SeatedMachine> all) {
        return holdings(session, all)
                .map(holdings -> all.stream()
                        .map(seated -> outline(seated, load(seated, holdings)))
                        .toList());
    }

    private static Outline outline(SeatedMachine seated, Node.Builder node) {
        return new Outline(
                seated.machine().id,
                node.getName(),
                POOL_NAMES.intern(seated.node().poolId),
                POOL_NAMES.intern(node.getProject()),
                POOL_NAMES.intern(node.getPool()),
                node.getState(),
                node.getCondition(),
                node.getCpuMillis().getAvailable(),
                node.getMemoryBytes().getAvailable(),
                node.getAcceleratorMillis().getAvailable());
    }

    private static Uni<Map<String, List<Holding>>> holdings(
            Mutiny.StatelessSession session, List<SeatedMachine> seated) {
        return RunRow.holdingsOn(
                session, seated.stream().map(each -> each.machine().id).toList());
    }

    private Node.Builder load(SeatedMachine seated, Map<String, List<Holding>> holdings) {
        Host host = seated.machine().host();
        return NodeLoad.describe(
                        seated.node().state,
                        host.getSize(),
                        nodes.capacity(host),
                        seated.disabledIndexes(),
                        holdings.getOrDefault(seated.machine().id, List.of()))
                .setName(seated.node().name)
                .setProject(seated.seat().project)
                .setPool(seated.seat().pool);
    }

    private Node describe(SeatedMachine seated, Node.Builder node, List<String> flavorsSystems) {
        Host host = seated.machine().host();
        NodeStatus status = seated.status();
        Optional.ofNullable(seated.seat().expireTime).map(Times::toProto).ifPresent(node::setExpireTime);
        Optional.ofNullable(seated.node().operationId).ifPresent(node::setOperation);
        return node.setLocked(seated.seat().locked)
                .setRemovalVerb(seated.seat().verb)
                .setFlavor(seated.seat().flavor)
                .setSeat(seated.seat().id)
                .setBillingMode(seated.seat().billingMode)
                .setSimulated(host.getSimulated())
                .setSingleUser(host.getSingleUser())
                .setEnforcement(Enforcements.of(host))
                .setContainerEngine(AgentText.storable(host.getContainerEngine()))
                .setContainerEngineSizeEnforced(host.getContainerEngineSizeEnforced())
                .setComment(status.comment(seated.node().comment))
                .setStateReason(status.reason())
                .addAllFaults(seated.faults())
                .setStandby(seated.node().standby)
                .setOperatingSystem(host.getOperatingSystem())
                .addAllOfferedSystems(provisioner.offeredSystems(host, flavorsSystems))
                .setDriverVersion(host.getDriverVersion())
                .addAllAccelerators(seated.accelerators())
                .setCreateTime(Times.toProto(seated.node().createTime))
                .build();
    }
}
