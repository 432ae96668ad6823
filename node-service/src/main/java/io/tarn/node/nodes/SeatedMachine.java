package io.tarn.node.nodes;

import static java.util.stream.Collectors.toMap;

import com.google.common.net.InetAddresses;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Cidr;
import io.tarn.node.health.Devices;
import io.tarn.node.health.Faults;
import io.tarn.node.machines.MachineRow;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.hibernate.reactive.mutiny.Mutiny;

/** A node's three rows. */
public record SeatedMachine(NodeRow node, MachineRow machine, SeatRow seat) {
    private static final int LARGEST_BATCH = 1_000;

    public static Uni<List<SeatedMachine>> ofMachines(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.machineId", ids);
    }

    public static Uni<List<SeatedMachine>> ofNodes(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.id", ids);
    }

    public static Uni<List<SeatedMachine>> ofSeats(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.seatId", ids);
    }

    /** The clause is about {@code n}, {@code m} and {@code s}. */
    public static Mutiny.SelectionQuery<SeatedMachine> where(Mutiny.StatelessSession session, String clause) {
        return session.createSelectionQuery(
                "select n, m, s from NodeRow n join MachineRow m on m.id = n.machineId join SeatRow s on s.id = n.seatId where "
                        + clause,
                SeatedMachine.class);
    }

    private static Uni<List<SeatedMachine>> among(
            Mutiny.StatelessSession session, String field, Collection<String> ids) {
        return ids.isEmpty()
                ? Uni.createFrom().item(List.of())
                : where(session, field + " in :ids").setParameter("ids", ids).getResultList();
    }

    /** All of the pool's nodes that are named, in the order in which they are, or a refusal. */
    public static Uni<List<SeatedMachine>> named(Mutiny.StatelessSession session, String poolId, List<String> names) {
        if (names.isEmpty()) {
            throw Refusal.invalid("nodes", "must name at least one node.");
        }
        if (names.size() > LARGEST_BATCH) {
            throw Refusal.overLimit("nodes a batch", LARGEST_BATCH);
        }
        return where(session, "n.poolId = :pool and n.name in :names")
                .setParameter("pool", poolId)
                .setParameter("names", names)
                .getResultList()
                .map(found -> found.stream().collect(toMap(each -> each.node.name, each -> each)))
                .map(byName -> names.stream()
                        .distinct()
                        .map(name ->
                                Optional.ofNullable(byName.get(name)).orElseThrow(() -> Refusal.notFound("node", name)))
                        .toList());
    }

    /** Those that a driver upgrade of the whole pool is for. */
    public static Uni<List<SeatedMachine>> withAccelerators(Mutiny.StatelessSession session, String poolId) {
        return where(session, "n.poolId = :pool and not s.closing and not s.frozen order by n.name")
                .setParameter("pool", poolId)
                .getResultList()
                .map(all -> all.stream()
                        .filter(each -> !each.accelerators().isEmpty())
                        .toList());
    }

    public List<Fault> faults() {
        return Faults.ofNode(machine.faults(), List.of(node.disabledAccelerators), node.flapping);
    }

    public List<Accelerator> accelerators() {
        List<String> disabled = List.of(node.disabledAccelerators);
        return machine.accelerators().stream()
                .map(each -> each.toBuilder()
                        .setDisabled(disabled.contains(Devices.key(each)))
                        .build())
                .toList();
    }

    /** The indexes that no new run may use. */
    public List<Integer> disabledIndexes() {
        List<Integer> taken = machine.health().getTakenAcceleratorsList();
        return node.disabledAccelerators.length == 0 && taken.isEmpty()
                ? List.of()
                : accelerators().stream()
                        .filter(each -> (each.getDisabled() || taken.contains(each.getIndex())) && !each.getMissing())
                        .map(Accelerator::getIndex)
                        .toList();
    }

    /** Where the pool's other nodes reach it: the agent's first address on the pool's network. Empty if it gave none. */
    String address() {
        Predicate<String> usable = seat.cidr.isEmpty() ? InetAddresses::isInetAddress : new Cidr(seat.cidr)::contains;
        return machine.host().getAddressesList().stream()
                .filter(usable)
                .findFirst()
                .orElse("");
    }

    NodeStatus.Facts facts() {
        return new NodeStatus.Facts(
                seat.closing,
                seat.frozen,
                node.activity,
                node.doing,
                faults(),
                node.prepared,
                node.paused,
                node.standby);
    }

    NodeStatus status() {
        return NodeStatus.of(facts()).under(machine.health().getCordon());
    }

    public Machine toMachine() {
        return machine.toProto().toBuilder()
                .setProject(seat.project)
                .setPool(seat.pool)
                .build();
    }
}
