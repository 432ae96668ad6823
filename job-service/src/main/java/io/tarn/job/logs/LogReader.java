package io.tarn.job.logs;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.job.jobs.JobRow;
import io.tarn.job.retention.Expiry;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Streams a job's log from a cursor, to what is stored now or to the job's end. */
@Singleton
public final class LogReader {
    /** A run's end and its log travel on different topics, so the end can come first. */
    private static final Duration PATIENCE_FOR_LAST_CHUNKS = Duration.ofSeconds(10);
    /** Until then a missing end of a log is late, and after that it is lost. */
    private static final Duration LATEST_CHUNKS = Duration.ofHours(1);

    private final Database database;
    private final KnownPools pools;
    private final Signals signals;
    private final Expiry expiry;
    private final Clock clock;

    LogReader(Database database, KnownPools pools, Signals signals, Expiry expiry, Clock clock) {
        this.database = database;
        this.pools = pools;
        this.signals = signals;
        this.expiry = expiry;
        this.clock = clock;
    }

    public Multi<LogPiece> read(Call call, ReadJobLogRequest request) {
        AtomicReference<LogPosition> position = new AtomicReference<>();
        AtomicReference<MarkedCursors> cursors = new AtomicReference<>();
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .call(poolId -> database.read(session -> JobRow.find(session, poolId, request.getJob()))
                        .invoke(job -> Access.requireControlOfJob(call.caller(), request.getProject(), job.userId))
                        .invoke(job -> requireRank(job, request.getRank()))
                        .map(job -> new MarkedCursors(job.restoreMark))
                        .invoke(cursors::set)
                        .invoke(ofJob -> position.set(ofJob.parse(request.getCursor()))))
                .onItem()
                .transformToMulti(poolId -> Multi.createBy()
                        .repeating()
                        .uni(() -> next(poolId, request, requireNonNull(position.get())))
                        .until(List::isEmpty))
                .invoke(pieces -> position.set(
                        LogPosition.parse(pieces.get(pieces.size() - 1).getCursor())))
                .onItem()
                .transformToIterable(pieces -> pieces)
                .map(piece -> requireNonNull(cursors.get()).mark(piece));
    }

    private static void requireRank(JobRow job, int rank) {
        if (rank < 0 || rank >= job.nodeCount()) {
            throw Refusal.invalid(
                    "rank",
                    job.nodeCount() == 1
                            ? "must be 0, as the job has one node."
                            : "must be from 0 to " + (job.nodeCount() - 1) + " for this job, not " + rank + ".");
        }
    }

    /** Gives no pieces at the end of the stream. */
    private Uni<List<LogPiece>> next(String poolId, ReadJobLogRequest request, LogPosition position) {
        String subject = JobRow.changed(request.getJob());
        // The job is read first: whatever it then says is finished cannot have been stored after the chunks were read.
        Supplier<Uni<Look>> look = () -> database.read(session -> JobRow.find(session, poolId, request.getJob())
                .chain(job -> LogStore.readAfter(session, job.id, request.getRank(), position)
                        .invoke(() -> expiry.requireLog(job))
                        .map(pieces -> new Look(job, request.getRank(), pieces))));
        return signals.until(
                        subject,
                        () -> look.get()
                                .map(seen -> Optional.of(seen)
                                        .filter(it -> it.hasPieces() || it.job().isFinal() || !request.getFollow())))
                .chain(seen -> seen.hasPieces() || seen.missingBytes(position) == 0
                        ? Uni.createFrom().item(seen.pieces())
                        : signals.briefly(
                                        subject,
                                        PATIENCE_FOR_LAST_CHUNKS,
                                        () -> look.get()
                                                .map(again -> Optional.of(again).filter(Look::hasPieces)))
                                .map(late -> late.map(Look::pieces)
                                        .orElseGet(() -> List.of(seen.omission(position, clock.instant())))));
    }

    private record Look(JobRow job, int rank, List<LogPiece> pieces) {
        boolean hasPieces() {
            return !pieces.isEmpty();
        }

        /** How much of a finished job's last run the reader has yet to get. */
        long missingBytes(LogPosition position) {
            if (!job.isFinal() || position.run() > job.runs) {
                return 0;
            }
            return Math.max(0, job.logBytes(rank) - (position.run() == job.runs ? position.offset() : 0));
        }

        LogPiece omission(LogPosition position, Instant now) {
            if (now.isBefore(requireNonNull(job.endTime).plus(LATEST_CHUNKS))) {
                throw new Refusal(Reason.UNAVAILABLE, "The end of the job's log has not arrived yet. Try again.");
            }
            return LogPiece.newBuilder()
                    .setRun(job.runs)
                    .setOmittedBytes(missingBytes(position))
                    .setCursor(new LogPosition(job.runs, job.logBytes(rank)).cursor())
                    .build();
        }
    }
}
