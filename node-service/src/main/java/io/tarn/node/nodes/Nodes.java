package io.tarn.node.nodes;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.AgentText;
import io.tarn.node.Inventory;
import io.tarn.node.NodeSettings;
import io.tarn.node.health.Devices;
import io.tarn.node.health.Faults;
import io.tarn.node.health.Flapping;
import io.tarn.node.machines.MachineRow;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Puts machines into seats and takes them out again. Every method needs the {@link Inventory} lock. */
@Singleton
public final class Nodes {
    private final NodeSettings settings;
    private final Signals signals;
    private final Flapping flapping;

    Nodes(NodeSettings settings, Signals signals) {
        this.settings = settings;
        this.signals = signals;
        this.flapping = new Flapping(settings.flapCount(), settings.flapWindow());
    }

    /** Signalled when the machine's agent has to prepare it, or has other work to do on it. */
    public static String seated(String machineId) {
        return "seated/" + machineId;
    }

    /** Gives spare machines to the seats that have waited longest, frozen ones last. */
    public Uni<Void> fillSeats(Transaction transaction, Set<String> flavors, Trace trace) {
        return Transaction.each(
                flavors,
                flavor -> Vacancies.match(transaction.session(), flavor, transaction.now())
                        .chain(matched -> seat(transaction, matched, trace)));
    }

    private Uni<Void> seat(Transaction transaction, List<SeatedMachine> matched, Trace trace) {
        for (SeatedMachine each : matched) {
            transaction.raise(
                    each.seat().poolId, enter(transaction, each, trace).build(), trace);
            signals.sendAfterCommit(transaction, seated(each.machine().id));
        }
        return transaction
                .insert(matched.stream().map(SeatedMachine::node).toList())
                .chain(() -> transaction.update(
                        matched.stream().map(SeatedMachine::seat).toList()))
                .chain(() -> transaction.update(
                        matched.stream().map(SeatedMachine::machine).toList()));
    }

    private NodeChanged.Builder enter(Transaction transaction, SeatedMachine seated, Trace trace) {
        seated.seat().filled = true;
        seated.machine().become(Machine.State.IN_POOL, "");
        seated.machine().announce(transaction, trace);
        seated.node().state = seated.status().state();
        return changed(seated, Node.State.STATE_UNSPECIFIED);
    }

    /** Puts a spare that has been prepared into an empty node's seat, and quarantines that node's machine. */
    public Uni<Void> swap(Transaction transaction, SeatedMachine old, MachineRow spare, Trace trace) {
        SeatedMachine next = new SeatedMachine(new NodeRow(old.seat(), spare, transaction.now()), spare, old.seat());
        next.node().prepared = true;
        String why = "It was replaced in pool %s of project %s. %s"
                .formatted(old.seat().pool, old.seat().project, Faults.describe(old.faults()));
        old.machine().become(Machine.State.QUARANTINED, why.strip());
        old.machine().announce(transaction, trace);
        transaction.raise(
                old.seat().poolId,
                enter(transaction, next, trace)
                        .setReplacedNodeId(old.node().id)
                        .setReplacedNode(old.node().name)
                        .build(),
                trace);
        return transaction
                .session()
                .delete(old.node())
                .chain(() -> transaction.session().insert(next.node()))
                .chain(() -> transaction.update(List.of(old.machine(), spare)));
    }

    /** Saves and announces the nodes as they now are, after a change to any of their rows. */
    public Uni<Void> refresh(Transaction transaction, List<SeatedMachine> nodes, Trace trace) {
        for (SeatedMachine each : nodes) {
            Node.State before = each.node().state;
            NodeStatus.Facts facts = each.facts();
            if (!facts.isOut()) {
                // What happens to a drained node is its operator's doing, and neither flapping nor a case for healing.
                each.node().noteFaults(!facts.faults().isEmpty() && !facts.paused(), flapping, transaction.now());
            }
            each.node().state = each.status().state();
            transaction.raise(each.node().poolId, changed(each, before).build(), trace);
        }
        return transaction.update(nodes.stream().map(SeatedMachine::node).toList());
    }

    /** Takes out of their seats those of the machines that are leaving and have no run left. */
    public Uni<Void> releaseEmptied(Transaction transaction, Collection<String> machineIds, Trace trace) {
        if (machineIds.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return SeatedMachine.where(transaction.session(), """
                        n.machineId in :ids and n.state = DELETING
                        and not exists (select 1 from RunRow r where r.machineId = n.machineId and r.endTime is null)""")
                .setParameter("ids", machineIds)
                .getResultList()
                .chain(emptied -> release(transaction, emptied, trace));
    }

    private Uni<Void> release(Transaction transaction, List<SeatedMachine> emptied, Trace trace) {
        for (SeatedMachine each : emptied) {
            each.machine().state = Machine.State.SPARE;
            each.machine().announce(transaction, trace);
            transaction.raise(
                    each.seat().poolId,
                    emptied(each.seat())
                            .setNodeId(each.node().id)
                            .setNode(each.node().name)
                            .build(),
                    trace);
        }
        return transaction
                .delete(emptied.stream().map(SeatedMachine::node).toList())
                .chain(() -> transaction.delete(
                        emptied.stream().map(SeatedMachine::seat).toList()))
                .chain(() -> transaction.update(
                        emptied.stream().map(SeatedMachine::machine).toList()))
                .chain(() -> fillSeats(
                        transaction,
                        emptied.stream().map(each -> each.machine().flavor).collect(toSet()),
                        trace));
    }

    static SeatEmptied.Builder emptied(SeatRow seat) {
        return SeatEmptied.newBuilder().setPoolId(seat.poolId).setSeatId(seat.id);
    }

    Size capacity(Host host) {
        return NodeLoad.capacity(
                host.getSize(),
                settings.reservedCpuMillis(),
                settings.reservedMemory().asLongValue());
    }

    private NodeChanged.Builder changed(SeatedMachine seated, Node.State before) {
        NodeRow node = seated.node();
        Host host = seated.machine().host();
        return NodeChanged.newBuilder()
                .setPoolId(node.poolId)
                .setSeatId(node.seatId)
                .setNodeId(node.id)
                .setName(node.name)
                .setFlavor(seated.seat().flavor)
                .setState(node.state)
                .setOldState(before)
                .setComment(seated.status().comment(node.comment))
                .setOutOfOrder(!seated.faults().isEmpty() || !node.prepared)
                .addAllDisabledAccelerators(seated.disabledIndexes())
                .setCapacity(capacity(host))
                .addAllAccelerators(Devices.present(host))
                .setAddress(seated.address())
                .setSingleUser(host.getSingleUser())
                .setContainerEngine(AgentText.storable(host.getContainerEngine()))
                .setContainerEngineSizeEnforced(host.getContainerEngineSizeEnforced())
                .addAllSharedPaths(host.getSharedPathsList());
    }
}
