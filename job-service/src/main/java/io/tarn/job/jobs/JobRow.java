package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.job.scheduler.Demand;
import io.tarn.job.scheduler.Placement;
import io.tarn.job.scheduler.Waiting;
import io.tarn.kit.Secrets;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "job")
public class JobRow {
    private static final int ID_LENGTH = 12;
    private static final int ROWS_A_READ = 5_000;

    @Id
    public String id;

    @Column(updatable = false)
    String poolId;

    @Column(updatable = false)
    long sequence;

    @Column(updatable = false)
    public String userId;

    @Column(updatable = false)
    String userName;

    @Column(updatable = false)
    String trace;

    @Column(updatable = false)
    Instant createTime;

    @Column(updatable = false)
    int requestBytes;

    /** Null until {@link RequestRow#attach} has read it. */
    @Transient
    @Nullable
    SubmitJobRequest request;

    @Column(updatable = false)
    @Nullable
    String uploadKey;

    int priority;
    int cpuMillis;
    long memoryBytes;
    int acceleratorMillis;
    boolean exclusive;
    String[] askedNodes;
    boolean trusted;
    String workdir;

    @Enumerated(EnumType.STRING)
    Job.State state = Job.State.STATE_UNSPECIFIED;

    public int runs;
    int requeues;
    String message = "";
    String privateMessage = "";

    @Nullable
    String nodeId;

    @Nullable
    String nodeName;

    Integer[] acceleratorIndexes = {};

    @Nullable
    Integer exitCode;

    public long logBytes;

    @Nullable
    Instant startTime;

    @Nullable
    public Instant endTime;

    JobRow() {}

    JobRow(Submission submission, String poolId, long sequence, Instant now) {
        Demand demand = submission.demand();
        this.id = Secrets.random(ID_LENGTH);
        this.poolId = poolId;
        this.sequence = sequence;
        this.userId = submission.call().caller().id();
        this.userName = submission.call().caller().name();
        this.trace = submission.call().trace().id();
        this.createTime = now;
        this.request = submission.request();
        this.requestBytes = submission.request().getSerializedSize();
        this.uploadKey = submission.uploadKey().orElse(null);
        this.priority = submission.request().getPriority();
        this.cpuMillis = demand.cpuMillis();
        this.memoryBytes = demand.memoryBytes();
        this.acceleratorMillis = demand.acceleratorMillis();
        this.exclusive = demand.exclusive();
        this.askedNodes = demand.askedNodes().stream().sorted().toArray(String[]::new);
        this.trusted = demand.trusted();
        this.workdir = demand.workdir();
    }

    public static Uni<JobRow> find(Mutiny.StatelessSession session, String poolId, String id) {
        return session.get(JobRow.class, id).invoke(job -> {
            if (job == null || !job.poolId.equals(poolId)) {
                throw Refusal.notFound("job", id);
            }
        });
    }

    /** Hands over the pool's jobs in some unfinished states, holding only a page of them at a time. */
    static Uni<Void> forEachIn(
            Mutiny.StatelessSession session, String poolId, List<Job.State> states, Consumer<JobRow> action) {
        AtomicLong after = new AtomicLong();
        return Multi.createBy()
                .repeating()
                .uni(() -> session.createSelectionQuery(
                                "from JobRow where poolId = :pool and endTime is null and state in :states and sequence > :after order by sequence",
                                JobRow.class)
                        .setParameter("pool", poolId)
                        .setParameter("states", states)
                        .setParameter("after", after.get())
                        .setMaxResults(ROWS_A_READ)
                        .getResultList()
                        .invoke(jobs -> jobs.forEach(action.andThen(job -> after.set(job.sequence)))))
                .whilst(jobs -> jobs.size() == ROWS_A_READ)
                .onItem()
                .ignoreAsUni();
    }

    /** Signalled when the job has ended, or has more log. */
    public static String changed(String jobId) {
        return "job/" + jobId;
    }

    public boolean isFinal() {
        return Lifecycle.isFinal(state);
    }

    public int nodeCount() {
        return 1;
    }

    /** Of its latest run. */
    public String runId(int rank) {
        return id + "-" + runs + (rank == 0 ? "" : "-" + rank);
    }

    /** How much a rank of its latest run wrote; 0 until that has ended. */
    public long logBytes(int rank) {
        return logBytes;
    }

    String runId() {
        return id + "-" + runs;
    }

    boolean isRunningAs(String runId) {
        return Lifecycle.PLACED.contains(state) && runId().equals(runId);
    }

    SubmitJobRequest request() {
        return requireNonNull(request);
    }

    Demand demand() {
        return new Demand(cpuMillis, memoryBytes, acceleratorMillis, exclusive, Set.of(askedNodes), trusted, workdir);
    }

    Waiting waiting() {
        return new Waiting(id, priority, sequence, requestBytes, demand());
    }

    Placement placement() {
        return new Placement(
                id, demand(), requireNonNull(nodeId), requireNonNull(nodeName), List.of(acceleratorIndexes));
    }

    void beginRun(Placement placement) {
        runs++;
        nodeId = placement.nodeId();
        nodeName = placement.nodeName();
        acceleratorIndexes = placement.acceleratorIndexes().toArray(Integer[]::new);
        logBytes = 0;
    }

    /** Forgets where and when its last run was, as it goes back to the queue. */
    void unplace() {
        nodeId = null;
        nodeName = null;
        startTime = null;
        exitCode = null;
    }
}
