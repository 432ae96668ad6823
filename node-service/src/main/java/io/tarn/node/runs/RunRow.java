package io.tarn.node.runs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.RunSpec;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

/** A run that is, or was, wanted on a machine. */
@Entity
@Table(name = "run")
public class RunRow {
    @Id
    public String id;

    @Column(updatable = false)
    public String jobId;

    @Column(updatable = false)
    int number;

    @Column(updatable = false)
    int rank;

    @Column(updatable = false)
    String poolId;

    @Column(updatable = false)
    String nodeId;

    @Column(updatable = false)
    public String machineId;

    @Column(updatable = false)
    public String userId;

    @Column(updatable = false)
    String userName;

    byte @Nullable [] spec;

    @Column(updatable = false)
    int cpuMillis;

    @Column(updatable = false)
    long memoryBytes;

    @Column(updatable = false)
    int acceleratorMillis;

    @Column(updatable = false)
    boolean exclusive;

    @Column(updatable = false)
    Integer[] cpuSlots = {};

    @Column(updatable = false)
    Integer[] acceleratorIndexes;

    @Column(updatable = false)
    String trace;

    public boolean started;

    @Enumerated(EnumType.STRING)
    public RunEnded.@Nullable Cause stopCause;

    /** Why it was stopped, where the cause does not say. */
    @Nullable
    String stopMessage;

    /** 0 for none. {@link IdleRuns} keeps the deadline, in columns of its own. */
    @Column(updatable = false)
    long idleSeconds;

    @Column(updatable = false)
    Instant assignTime;

    @Nullable
    Instant endTime;

    RunRow() {}

    RunRow(Event<RunAssigned> event, String machineId) {
        RunSpec assigned = event.payload().getSpec();
        this.id = assigned.getRunId();
        this.jobId = assigned.getJobId();
        this.number = assigned.getNumber();
        this.rank = assigned.getRank();
        this.poolId = event.payload().getPoolId();
        this.nodeId = event.payload().getNodeId();
        this.machineId = machineId;
        this.userId = assigned.getUserId();
        this.userName = assigned.getUser();
        this.spec = assigned.toByteArray();
        this.cpuMillis = assigned.getCpuMillis();
        this.memoryBytes = assigned.getMemoryBytes();
        this.acceleratorMillis = assigned.getAcceleratorIndexesCount() * assigned.getAcceleratorShare();
        this.acceleratorIndexes = assigned.getAcceleratorIndexesList().toArray(Integer[]::new);
        this.exclusive = event.payload().getExclusive();
        this.idleSeconds = assigned.hasIdleTimeout()
                ? Math.max(1, assigned.getIdleTimeout().getSeconds())
                : 0;
        this.trace = event.trace().id();
        this.assignTime = event.time();
    }

    public static Uni<List<RunRow>> unfinishedOn(Mutiny.StatelessSession session, Collection<String> machineIds) {
        return unfinished(session, "machineId", machineIds);
    }

    /** By machine id. */
    public static Uni<Map<String, List<Holding>>> holdingsOn(
            Mutiny.StatelessSession session, Collection<String> machineIds) {
        return unfinishedOn(session, machineIds)
                .map(runs -> runs.stream()
                        .collect(groupingBy(
                                run -> run.machineId, Collectors.mapping(RunRow::holding, Collectors.toList()))));
    }

    static Uni<List<RunRow>> unfinishedAmong(Mutiny.StatelessSession session, Collection<String> runIds) {
        // Agents name these, and PostgreSQL's refusal of a NUL would fail every report in the batch.
        return unfinished(
                session, "id", runIds.stream().filter(id -> id.indexOf(0) < 0).toList());
    }

    private static Uni<List<RunRow>> unfinished(
            Mutiny.StatelessSession session, String field, Collection<String> values) {
        if (values.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        return session.createSelectionQuery(
                        "from RunRow where " + field + " in :values and endTime is null order by assignTime, id",
                        RunRow.class)
                .setParameter("values", values)
                .getResultList();
    }

    public static Uni<Optional<RunRow>> latestOfJob(
            Mutiny.StatelessSession session, String poolId, String jobId, int rank) {
        return session.createSelectionQuery(
                        "from RunRow where jobId = :job and poolId = :pool and rank = :rank order by number desc",
                        RunRow.class)
                .setParameter("job", jobId)
                .setParameter("pool", poolId)
                .setParameter("rank", rank)
                .getResultList()
                .map(runs -> runs.stream().findFirst());
    }

    /** Only for a run that has not started. */
    public RunSpec spec() {
        return Blobs.read(RunSpec.parser(), requireNonNull(spec)).toBuilder()
                .setExclusive(exclusive)
                .build();
    }

    public boolean hasEnded() {
        return endTime != null;
    }

    public Holding holding() {
        return new Holding(
                jobId,
                cpuMillis,
                memoryBytes,
                acceleratorMillis,
                exclusive,
                List.of(cpuSlots),
                List.of(acceleratorIndexes));
    }

    void start(Transaction transaction, Instant time) {
        started = true;
        spec = null;
        transaction.raise(
                poolId,
                RunStarted.newBuilder()
                        .setPoolId(poolId)
                        .setJobId(jobId)
                        .setRunId(id)
                        .build(),
                new Trace(trace),
                time);
    }

    void end(Transaction transaction, RunEnded.Builder how, Instant time) {
        endTime = time;
        if (stopMessage != null && how.getCause() == stopCause) {
            how.setMessage(stopMessage);
        }
        spec = null;
        transaction.raise(
                poolId, how.setPoolId(poolId).setJobId(jobId).setRunId(id).build(), new Trace(trace), time);
    }
}
