package io.tarn.node.provisioning;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.node.machines.MachineRow;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The one thing that is being done to a machine, which meanwhile fills no other seat. */
@Entity
@Table(name = "provisioning")
public class ProvisioningRow {
    @Id
    public String machineId;

    public String id;
    String taskId;
    String operationId;

    @Enumerated(EnumType.STRING)
    Provision.Action action;

    String operatingSystem;
    String driverVersion;
    boolean byProgram;
    String bootId;
    Instant startTime;

    @Nullable
    String runner;

    @Nullable
    Instant claimTime;

    @Nullable
    Instant answerTime;

    String failure = "";

    ProvisioningRow() {}

    public ProvisioningRow(MachineRow machine, Provision order, String operationId, String taskId, Instant now) {
        Host host = machine.host();
        this.machineId = machine.id;
        this.id = UUID.randomUUID().toString();
        this.taskId = taskId;
        this.operationId = operationId;
        this.action = order.getAction();
        this.operatingSystem = order.getOperatingSystem();
        this.driverVersion = order.getDriverVersion();
        this.byProgram = action != Provision.Action.WIPE && !host.getSimulated();
        this.bootId = host.getBootId();
        this.startTime = now;
    }

    public Provision order() {
        return Provision.newBuilder()
                .setId(id)
                .setAction(action)
                .setOperatingSystem(operatingSystem)
                .setDriverVersion(driverVersion)
                .build();
    }

    public boolean awaitsAgent() {
        return !byProgram && answerTime == null;
    }

    public void answer(String failed, Instant now) {
        answerTime = now;
        failure = failed;
    }

    Verdict.Attempt attempt() {
        return new Verdict.Attempt(order(), byProgram, bootId, startTime, Optional.ofNullable(answerTime), failure);
    }

    /** Nothing has been done to the machine yet, so it can still be called off. */
    public boolean isQueued() {
        return byProgram && claimTime == null && answerTime == null;
    }

    /** A boot that the machine made by itself while this was queued is not the one that is asked for. */
    void claim(String folderId, MachineRow machine, Instant now) {
        bootId = claimTime == null ? machine.host().getBootId() : bootId;
        runner = folderId;
        claimTime = now;
    }
}
