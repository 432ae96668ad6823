package io.tarn.node.operations;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.events.v1.OperationChanged;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "operation")
public class OperationRow {
    @Id
    public String id;

    long number;
    String poolId;

    @Enumerated(EnumType.STRING)
    public Operation.Type type;

    @Enumerated(EnumType.STRING)
    Operation.State state = Operation.State.RUNNING;

    byte[] asked;

    /** How many nodes it has, how many may be out at a time, how many it is done with, and how many of those succeeded. */
    int size;

    int maxCount;
    int finished;
    int succeeded;
    boolean halted;
    String failureCause = "";
    String cancelCause = "";
    String trace;

    @Nullable
    Instant endTime;

    OperationRow() {}

    OperationRow(Operation asked, String poolId, int size, Trace trace) {
        this.id = Secrets.random(12).toLowerCase(Locale.ROOT);
        this.poolId = poolId;
        this.type = asked.getType();
        this.asked = asked.toByteArray();
        this.size = size;
        this.maxCount = asked.getMaxCount();
        this.trace = trace.id();
    }

    public static Uni<List<OperationRow>> runningIn(Mutiny.StatelessSession session, String poolId) {
        return session.createSelectionQuery(
                        "from OperationRow where poolId = :pool and state = RUNNING order by number",
                        OperationRow.class)
                .setParameter("pool", poolId)
                .getResultList();
    }

    public Operation asked() {
        return Blobs.read(Operation.parser(), asked);
    }

    void cancel(String cause) {
        if (!halted) {
            halted = true;
            cancelCause = cause;
        }
    }

    /** Ends it with its last node. */
    void count(TaskRow ended, Instant now) {
        finished++;
        succeeded += ended.state == Operation.State.SUCCEEDED ? 1 : 0;
        if (ended.state == Operation.State.FAILED && failureCause.isEmpty()) {
            failureCause = "Node " + ended.node + ": " + ended.failureCause;
            halted |= Steps.isRollout(type);
        }
        if (finished == size) {
            boolean cancelled = succeeded == 0 || (halted && succeeded < size);
            state = !failureCause.isEmpty()
                    ? Operation.State.FAILED
                    : cancelled ? Operation.State.CANCELLED : Operation.State.SUCCEEDED;
            endTime = now;
        }
    }

    Operation.Builder toProto(List<TaskRow> tasks) {
        Operation.Builder operation = asked().toBuilder()
                .setId(id)
                .setState(state)
                .setFailureCause(failureCause)
                .setCancelCause(cancelCause)
                .addAllNodes(tasks.stream().map(TaskRow::toProto).toList());
        return endTime == null ? operation : operation.setEndTime(Times.toProto(endTime));
    }

    void announce(Transaction transaction, Operation.State before) {
        transaction.raise(
                poolId,
                changed(before)
                        .setMessage(Wording.ofOperation(toProto(List.of()).build(), size))
                        .build(),
                new Trace(trace));
    }

    void announce(Transaction transaction, TaskRow task) {
        NodeProgress progress = task.toProto();
        transaction.raise(
                poolId,
                changed(state)
                        .setProgress(progress)
                        .setMessage(Wording.ofNode(type, progress))
                        .build(),
                new Trace(trace));
    }

    private OperationChanged.Builder changed(Operation.State before) {
        return OperationChanged.newBuilder()
                .setPoolId(poolId)
                .setOperationId(id)
                .setType(type)
                .setState(state)
                .setOldState(before)
                .setUser(asked().getUser());
    }
}
