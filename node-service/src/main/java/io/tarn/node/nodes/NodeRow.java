package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.node.machines.MachineRow;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;

@Entity
@Table(name = "node")
public class NodeRow {
    @Id
    public String id;

    String seatId;
    String machineId;
    String poolId;
    String name;

    @Enumerated(EnumType.STRING)
    public Node.State state;

    /** Its agent has wiped what other projects left. */
    public boolean prepared;

    Instant createTime;

    NodeRow() {}

    NodeRow(SeatRow seat, MachineRow machine, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.seatId = seat.id;
        this.machineId = machine.id;
        this.poolId = seat.poolId;
        this.name = machine.name;
        this.state = Node.State.CREATING;
        this.createTime = now;
    }
}
