package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.node.healing.Ladder;
import io.tarn.node.health.Flapping;
import io.tarn.node.machines.MachineRow;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "node")
public class NodeRow {
    @Id
    public String id;

    String seatId;
    String machineId;
    public String poolId;
    public String name;

    @Enumerated(EnumType.STRING)
    public Node.State state;

    /** Its agent has wiped what other projects left. */
    public boolean prepared;

    public Instant createTime;

    public @Nullable String operationId;

    /** The state that its operation puts it in; unspecified while that leaves it in service. */
    @Enumerated(EnumType.STRING)
    public Node.State activity = Node.State.STATE_UNSPECIFIED;

    /** What its operation is doing with it. */
    public String doing = "";

    public boolean paused;
    public boolean standby;
    public String comment = "";

    /** As {@link Devices#key} names them. */
    String[] disabledAccelerators = {};

    public @Nullable Instant faultTime;
    Long[] faultStarts = {};
    public boolean flapping;

    @Enumerated(EnumType.STRING)
    public Ladder.Rung healing = Ladder.Rung.UNTRIED;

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

    public void setInService(String accelerator, boolean inService) {
        Stream<String> others = Stream.of(disabledAccelerators).filter(key -> !key.equals(accelerator));
        disabledAccelerators =
                (inService ? others : Stream.concat(others, Stream.of(accelerator))).toArray(String[]::new);
    }

    void noteFaults(boolean faulty, Flapping rule, Instant now) {
        if (!faulty) {
            faultTime = null;
        } else if (faultTime == null) {
            List<Instant> starts =
                    rule.after(Stream.of(faultStarts).map(Instant::ofEpochMilli).toList(), now);
            faultTime = now;
            faultStarts = starts.stream().map(Instant::toEpochMilli).toArray(Long[]::new);
            flapping |= rule.isShownBy(starts);
        }
    }

    public void forgetFlapping() {
        flapping = false;
        faultStarts = new Long[0];
    }
}
