package io.tarn.job.retention;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.time.OffsetDateTime;

/** Deletes the logs of the jobs that ended first, and then hands those jobs on to {@link OldJobs}. */
final class OldLogs {
    private static final int JOBS_A_BATCH = 1_000;
    private static final int CHUNKS_A_BATCH = 1_000;

    private OldLogs() {}

    static Uni<Boolean> deleteSome(Transaction transaction, OffsetDateTime before) {
        return transaction
                .select("""
                        select id from job where end_time < $1 and not log_expired
                        order by end_time limit %d for no key update skip locked""".formatted(JOBS_A_BATCH), before)
                .map(rows -> rows.stream().map(row -> (String) row[0]).toArray(String[]::new))
                .chain(jobs -> jobs.length == 0
                        ? Uni.createFrom().item(false)
                        : deleteChunks(transaction, jobs)
                                .call(chunks -> chunks < CHUNKS_A_BATCH
                                        ? markExpired(transaction, jobs)
                                        : Uni.createFrom().voidItem())
                                .replaceWith(true));
    }

    private static Uni<Integer> deleteChunks(Transaction transaction, String[] jobs) {
        String delete = """
                delete from log_chunk where ctid = any (array(
                    select ctid from log_chunk where job_id = any ($1) order by job_id limit %d))""";
        return transaction.execute(delete.formatted(CHUNKS_A_BATCH), (Object) jobs);
    }

    private static Uni<Integer> markExpired(Transaction transaction, String[] jobs) {
        return transaction.execute("""
                with marked as (update job set log_expired = true where id = any ($1) returning id, array_id, pool_id, end_time)
                insert into aged_submission (id, pool_id, is_array, end_time)
                select coalesce(array_id, id), pool_id, array_id is not null, max(end_time) from marked group by 1, 2, 3 order by 1
                on conflict (id) do update set end_time = greatest(aged_submission.end_time, excluded.end_time)""", (Object) jobs);
    }
}
