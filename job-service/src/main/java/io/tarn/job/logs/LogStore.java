package io.tarn.job.logs;

import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.LogPiece;
import io.tarn.events.v1.LogWritten;
import io.tarn.job.jobs.JobRow;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** Keeps the first and the last 8 MiB of each rank's log in each run, in the chunks that it came in. */
@Singleton
public final class LogStore {
    private static final long KEPT_AT_EACH_END = 8 << 20;
    private static final int CHUNKS_A_READ = 256;
    private static final int BYTES_A_READ = 1 << 20;

    private final Signals signals;

    LogStore(Signals signals) {
        this.signals = signals;
    }

    public Uni<Void> append(Transaction transaction, List<Event<LogWritten>> events) {
        if (events.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        List<LogWritten> chunks = events.stream().map(Event::payload).toList();
        chunks.stream()
                .map(LogWritten::getJobId)
                .distinct()
                .forEach(jobId -> signals.sendAfterCommit(transaction, JobRow.changed(jobId)));
        // A chunk that is sent again starts where it did, and may have grown.
        return transaction
                .execute(
                        """
                        insert into log_chunk (job_id, rank, run, start, data)
                        select distinct on (job_id, rank, run, start) *
                        from unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[], $5::bytea[])
                            as sent (job_id, rank, run, start, data)
                        order by job_id, rank, run, start, length(data) desc
                        on conflict (job_id, rank, run, start) do update set data = excluded.data
                        where length(log_chunk.data) < length(excluded.data)""",
                        chunks.stream().map(LogWritten::getJobId).toArray(String[]::new),
                        chunks.stream().map(LogWritten::getRank).toArray(Integer[]::new),
                        chunks.stream().map(LogWritten::getRun).toArray(Integer[]::new),
                        chunks.stream().map(LogWritten::getOffset).toArray(Long[]::new),
                        chunks.stream()
                                .map(chunk -> Buffer.buffer(chunk.getData().toByteArray()))
                                .toArray(Buffer[]::new))
                .chain(() -> Transaction.each(
                        chunks.stream()
                                .filter(chunk -> end(chunk) > 2 * KEPT_AT_EACH_END)
                                .toList(),
                        chunk -> dropMiddle(transaction, chunk)));
    }

    private static Uni<?> dropMiddle(Transaction transaction, LogWritten latest) {
        return transaction.execute(
                "delete from log_chunk where job_id = $1 and rank = $5 and run = $2 and start >= $3"
                        + " and start < $4 and start + length(data) <= $4",
                latest.getJobId(),
                latest.getRun(),
                KEPT_AT_EACH_END,
                end(latest) - KEPT_AT_EACH_END,
                latest.getRank());
    }

    private static long end(LogWritten chunk) {
        return chunk.getOffset() + chunk.getData().size();
    }

    /** Some of what is stored after a position; nothing only if nothing is. */
    static Uni<List<LogPiece>> readAfter(
            Mutiny.StatelessSession session, String jobId, int rank, LogPosition position) {
        return session.createNativeQuery("""
                        select run, start, data from (
                            select *, sum(length(data)) over (order by run, start) - length(data) as bytes_before
                            from log_chunk
                            where job_id = ?1 and rank = ?6 and run >= ?2 and (run > ?2 or start + length(data) > ?3)
                            order by run, start limit ?4) as chunks
                        where bytes_before < ?5 order by run, start""", Object[].class)
                .setParameter(1, jobId)
                .setParameter(2, position.run())
                .setParameter(3, position.offset())
                .setParameter(4, CHUNKS_A_READ)
                .setParameter(5, BYTES_A_READ)
                .setParameter(6, rank)
                .getResultList()
                .map(rows -> {
                    List<LogPiece> pieces = new ArrayList<>();
                    for (Object[] row : rows) {
                        LogPosition at = pieces.isEmpty()
                                ? position
                                : LogPosition.parse(
                                        pieces.get(pieces.size() - 1).getCursor());
                        at.read((Integer) row[0], (Long) row[1], ByteString.copyFrom((byte[]) row[2]))
                                .ifPresent(pieces::add);
                    }
                    return pieces;
                });
    }
}
