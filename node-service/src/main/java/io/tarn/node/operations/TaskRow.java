package io.tarn.node.operations;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.kit.rules.Times;
import io.tarn.node.nodes.NodeRow;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

/** One node's part in an operation. The database allows a node one that is running. */
@Entity
@Table(name = "task")
class TaskRow {
    @Id
    String id;

    String operationId;

    /** Nodes begin in this order, from 0. */
    int turn;

    String nodeId;
    String node;

    @Enumerated(EnumType.STRING)
    Operation.State state = Operation.State.RUNNING;

    @Enumerated(EnumType.STRING)
    NodeProgress.Step step = NodeProgress.Step.WAITING_FOR_TURN;

    Instant stepTime;

    @Nullable
    Instant endTime;

    String failureCause = "";
    String operatingSystem;
    String driverVersion;
    String accelerator;

    String newNode = "";

    TaskRow() {}

    TaskRow(OperationRow operation, int turn, NodeRow node, Admission.Goal goal, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.operationId = operation.id;
        this.turn = turn;
        this.nodeId = node.id;
        this.node = node.name;
        this.stepTime = now;
        this.operatingSystem = goal.operatingSystem();
        this.driverVersion = goal.driverVersion();
        this.accelerator = goal.accelerator();
    }

    static Uni<List<TaskRow>> of(Mutiny.StatelessSession session, List<String> operationIds) {
        return session.createSelectionQuery("from TaskRow where operationId in :ids order by turn", TaskRow.class)
                .setParameter("ids", operationIds)
                .getResultList();
    }

    NodeProgress toProto() {
        NodeProgress.Builder progress = NodeProgress.newBuilder()
                .setNode(node)
                .setState(state)
                .setStep(step)
                .setStepTime(Times.toProto(stepTime))
                .setFailureCause(failureCause)
                .setNewNode(newNode);
        return (endTime == null ? progress : progress.setEndTime(Times.toProto(endTime))).build();
    }
}
