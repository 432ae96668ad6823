package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

/** A job, or one task of an array. */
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

    @Embedded
    Needs needs;

    @Column(updatable = false)
    @Nullable
    String arrayId;

    @Column(updatable = false)
    int arrayIndex;

    @Column(updatable = false)
    int retries;

    @Column(updatable = false)
    int maxRequeues;

    @Enumerated(EnumType.STRING)
    Job.State state = Job.State.STATE_UNSPECIFIED;

    boolean held;
    public int runs;

    /** See {@link RestoredJobs}. */
    @Column(insertable = false, updatable = false)
    public String restoreMark = "";

    String runMark = "";

    int requeues;
    int retriesUsed;

    @Enumerated(EnumType.STRING)
    Fate.Kind fate = Fate.Kind.OPEN;

    String message = "";
    String privateMessage = "";

    @Embedded
    Ranks ranks = new Ranks();

    @Nullable
    Integer exitCode;

    /** By rank. They outlast a requeue, since the job may be cancelled before it runs again. */
    Long[] logBytes = {};

    @Column(insertable = false, updatable = false)
    public boolean logExpired;

    @Nullable
    Instant startTime;

    @Nullable
    public Instant endTime;

    JobRow() {}

    /** Of an array, the first task. The request is the submission's, as its queue admitted it. */
    JobRow(Submission submission, SubmitJobRequest request, String poolId, long sequence, Instant now) {
        this.id = Secrets.random(ID_LENGTH);
        if (request.hasArray()) {
            this.arrayId = id;
            this.arrayIndex = submission.indexes().get(0);
            this.id = TaskRows.idOf(arrayId, arrayIndex);
        }
        this.poolId = poolId;
        this.sequence = sequence;
        this.userId = submission.call().caller().id();
        this.userName = submission.call().caller().name();
        this.trace = submission.call().trace().id();
        this.createTime = now;
        this.request = request;
        this.requestBytes = request.getSerializedSize();
        this.uploadKey = submission.uploadKey().orElse(null);
        this.needs = new Needs(request, submission.demand());
        this.retries = request.getRetries();
        this.maxRequeues = submission.maxRequeues();
        this.held = request.getHold();
    }

    /** For a call that takes no array. */
    public static Uni<JobRow> find(Mutiny.StatelessSession session, String poolId, String id) {
        return findOrFirstTask(session, poolId, id).invoke(job -> {
            if (!job.id.equals(id)) {
                throw Refusal.invalid("job", "is an array: name one of its tasks, such as " + job.id + ".");
            }
        });
    }

    static Uni<JobRow> findOrFirstTask(Mutiny.StatelessSession session, String poolId, String id) {
        return session.get(JobRow.class, id)
                .chain(job -> job != null && job.poolId.equals(poolId)
                        ? Uni.createFrom().item(job)
                        : TaskRows.first(session, poolId, id))
                .onItem()
                .ifNull()
                .failWith(() -> Refusal.notFound("job", id));
    }

    /** Those that the pool has. */
    static Uni<List<JobRow>> among(Mutiny.StatelessSession session, String poolId, Collection<String> ids) {
        List<JobRow> found = new ArrayList<>();
        return Transaction.each(
                        Lists.partition(List.copyOf(ids), ROWS_A_READ),
                        some -> session.createSelectionQuery("from JobRow where id in :ids", JobRow.class)
                                .setParameter("ids", some)
                                .getResultList()
                                .invoke(jobs -> jobs.stream()
                                        .filter(job -> job.poolId.equals(poolId))
                                        .forEach(found::add)))
                .replaceWith(found);
    }

    /** Hands over the pool's unfinished jobs, but not queued tasks, holding only a page of them at a time. */
    static Uni<Void> forEachUnfinished(Mutiny.StatelessSession session, String poolId, Consumer<JobRow> action) {
        AtomicLong after = new AtomicLong();
        return Multi.createBy()
                .repeating()
                .uni(() -> session.createSelectionQuery(
                                "from JobRow where poolId = :pool and endTime is null"
                                        + " and (arrayId is null or state != QUEUED) and sequence > :after"
                                        + " order by sequence",
                                JobRow.class)
                        .setParameter("pool", poolId)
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
        return needs.nodeCount;
    }

    /** Of its latest run. */
    String runId(int rank) {
        return id + "-" + runs + (rank == 0 ? "" : "-" + rank) + (runMark.isEmpty() ? "" : "-r" + runMark);
    }

    /** How much a rank of its latest run wrote; 0 until that has ended. */
    public long logBytes(int rank) {
        return rank < logBytes.length ? logBytes[rank] : 0;
    }

    /** Empty for a run that is not its latest, or has ended. */
    Optional<Integer> liveRankOf(String runId) {
        return Stream.of(ranks.liveRanks)
                .filter(rank -> Lifecycle.PLACED.contains(state) && runId(rank).equals(runId))
                .findFirst();
    }

    /** The id that its submitter was given: its own, or its array's. */
    String submissionId() {
        return requireNonNullElse(arrayId, id);
    }

    SubmitJobRequest request() {
        return requireNonNull(request);
    }

    Ticket ticket() {
        return needs.ticket(id, sequence, userName, arrayId, requestBytes);
    }

    Placement placement() {
        return new Placement(ticket(), ranks.slots(), requireNonNull(ranks.placeTime));
    }

    /** Until its last rank has ended, a job has none to show. */
    Optional<Integer> finalExitCode() {
        return Optional.ofNullable(exitCode).filter(code -> isFinal());
    }

    Fate fate() {
        return new Fate(fate, message, privateMessage, exitCode);
    }

    void setFate(Fate changed) {
        fate = changed.kind();
        message = changed.message();
        privateMessage = changed.privateMessage();
        exitCode = changed.exitCode();
    }

    Lifecycle.Chances chances() {
        return new Lifecycle.Chances(requeues, maxRequeues, retriesUsed, retries);
    }

    void beginRun(Placement placement, int port) {
        runs++;
        runMark = restoreMark;
        ranks = new Ranks(placement, port);
        logBytes = Collections.nCopies(nodeCount(), 0L).toArray(Long[]::new);
    }

    /** One that goes back to the queue forgets where and when its last run was. */
    void endRun(Lifecycle.Outcome outcome) {
        fate = Fate.Kind.OPEN;
        requeues = outcome.chances().requeues();
        retriesUsed = outcome.chances().retriesUsed();
        message = outcome.message();
        privateMessage = outcome.privateMessage();
        if (outcome.state() == Job.State.QUEUED) {
            ranks = new Ranks();
            startTime = null;
            exitCode = null;
        }
    }
}
