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
import io.tarn.node.Inventory;
import io.tarn.node.NodeSettings;
import io.tarn.node.machines.MachineRow;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Puts machines into seats and takes them out again. Every method needs the {@link Inventory} lock. */
@Singleton
public final class Nodes {
    private final NodeSettings settings;
    private final Signals signals;

    Nodes(NodeSettings settings, Signals signals) {
        this.settings = settings;
        this.signals = signals;
    }

    /** Signalled when the machine has become a node, which its agent must prepare. */
    public static String seated(String machineId) {
        return "seated/" + machineId;
    }

    /** Gives the seats that have waited longest, frozen ones last, the spare machines whose agents are connected. */
    public Uni<Void> fillSeats(Transaction transaction, Set<String> flavors, Trace trace) {
        return Transaction.each(
                flavors,
                flavor -> transaction
                        .session()
                        .createSelectionQuery(
                                "from MachineRow where flavor = :flavor and state = SPARE and session is not null order by name",
                                MachineRow.class)
                        .setParameter("flavor", flavor)
                        .getResultList()
                        .call(spares -> spares.isEmpty()
                                ? Uni.createFrom().voidItem()
                                : transaction
                                        .session()
                                        .createSelectionQuery(
                                                "from SeatRow where flavor = :flavor and not filled order by frozen, openTime",
                                                SeatRow.class)
                                        .setParameter("flavor", flavor)
                                        .setMaxResults(spares.size())
                                        .getResultList()
                                        .chain(seats ->
                                                seat(transaction, seats, spares.subList(0, seats.size()), trace))));
    }

    private Uni<Void> seat(Transaction transaction, List<SeatRow> seats, List<MachineRow> machines, Trace trace) {
        List<NodeRow> made = new ArrayList<>();
        for (int i = 0; i < seats.size(); i++) {
            SeatRow seat = seats.get(i);
            MachineRow machine = machines.get(i);
            NodeRow node = new NodeRow(seat, machine, transaction.now());
            seat.filled = true;
            node.state = new SeatedMachine(node, machine, seat).status().state();
            machine.state = Machine.State.IN_POOL;
            made.add(node);
            machine.announce(transaction, trace);
            announce(transaction, new SeatedMachine(node, machine, seat), Node.State.STATE_UNSPECIFIED, trace);
            signals.sendAfterCommit(transaction, seated(machine.id));
        }
        return transaction
                .insert(made)
                .chain(() -> transaction.update(seats))
                .chain(() -> transaction.update(machines));
    }

    /** Saves and announces the nodes as they now are, after a change to any of their rows. */
    public Uni<Void> refresh(Transaction transaction, List<SeatedMachine> nodes, Trace trace) {
        for (SeatedMachine each : nodes) {
            Node.State before = each.node().state;
            each.node().state = each.status().state();
            announce(transaction, each, before, trace);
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

    private void announce(Transaction transaction, SeatedMachine seated, Node.State before, Trace trace) {
        NodeRow node = seated.node();
        Host host = seated.machine().host();
        NodeChanged event = NodeChanged.newBuilder()
                .setPoolId(node.poolId)
                .setSeatId(node.seatId)
                .setNodeId(node.id)
                .setName(node.name)
                .setFlavor(seated.seat().flavor)
                .setState(node.state)
                .setOldState(before)
                .setComment(seated.status().comment())
                .setOutOfOrder(seated.machine().stale || !node.prepared)
                .setCapacity(capacity(host))
                .setSingleUser(host.getSingleUser())
                .addAllSharedPaths(host.getSharedPathsList())
                .build();
        transaction.raise(node.poolId, event, trace);
    }
}
