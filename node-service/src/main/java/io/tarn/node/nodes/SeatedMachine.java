package io.tarn.node.nodes;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Machine;
import io.tarn.node.machines.MachineRow;
import java.util.Collection;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** A node's three rows. */
public record SeatedMachine(NodeRow node, MachineRow machine, SeatRow seat) {
    public static Uni<List<SeatedMachine>> ofMachines(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.machineId", ids);
    }

    public static Uni<List<SeatedMachine>> ofNodes(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.id", ids);
    }

    static Uni<List<SeatedMachine>> ofSeats(Mutiny.StatelessSession session, Collection<String> ids) {
        return among(session, "n.seatId", ids);
    }

    /** The clause is about {@code n}, {@code m} and {@code s}. */
    static Mutiny.SelectionQuery<SeatedMachine> where(Mutiny.StatelessSession session, String clause) {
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

    NodeStatus status() {
        return NodeStatus.of(seat.closing, seat.frozen, machine.stale, node.prepared);
    }

    public Machine toMachine() {
        return machine.toProto().toBuilder()
                .setProject(seat.project)
                .setPool(seat.pool)
                .build();
    }
}
