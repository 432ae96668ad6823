package io.tarn.job.retention;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.time.OffsetDateTime;
import java.util.List;

/**
 * Deletes jobs whose logs have expired. An array goes whole, by its last task's end, since its state is made from all of them.
 * What a waiting job names stays, since a pool that is read again works out from it whether the wait is over.
 */
final class OldJobs {
    private static final int JOBS_A_BATCH = 1_000;

    /** The offsets keep these as one look in an index for each row, where a join would read the whole table. */
    private static final String NOT_AWAITED = """
            not exists (select from job_wait where submissions_of(targets) @> array[aged.id collate "default"] offset 0)""";

    private static final String ALL_TASKS_AGED =
            "not exists (select from job where array_id = aged.id and not log_expired offset 0)";

    private static final String DUE_JOBS = """
            select id, pool_id from aged_submission aged where not is_array and end_time < $1 and %s
            order by end_time limit %d for update skip locked""".formatted(NOT_AWAITED, JOBS_A_BATCH);

    private static final String DUE_ARRAY = """
            select id, pool_id from aged_submission aged where is_array and end_time < $1 and %s and %s
            order by end_time limit 1 for update skip locked""".formatted(NOT_AWAITED, ALL_TASKS_AGED);

    /** A pool's next sequence follows its highest, so it is told which have gone. */
    private static final String DELETE = """
            with due as (delete from aged_submission aged where id = any ($1) and %s returning id),
                requests as (delete from job_request where job_id = any (array(select id from due))),
                jobs as (delete from job where %s = any (array(select id from due)) returning pool_id, sequence)
            update pool set deleted_sequence = greatest(deleted_sequence, highest)
            from (select pool_id, max(sequence) as highest from jobs group by pool_id) as gone where id = pool_id""";

    private OldJobs() {}

    static Uni<Boolean> deleteSome(Transaction transaction, OffsetDateTime before) {
        return transaction.select(DUE_JOBS, before).chain(due -> delete(transaction, due, "id"));
    }

    static Uni<Boolean> deleteAnArray(Transaction transaction, OffsetDateTime before) {
        return transaction.select(DUE_ARRAY, before).chain(due -> delete(transaction, due, "array_id"));
    }

    /** Under the pools' locks, so that no job starts to wait for one of these meanwhile. */
    private static Uni<Boolean> delete(Transaction transaction, List<Object[]> due, String idColumn) {
        if (due.isEmpty()) {
            return Uni.createFrom().item(false);
        }
        return transaction
                .select("select 1 from pool where id = any ($1) order by id for no key update", column(due, 1))
                .chain(() -> transaction.execute(DELETE.formatted(NOT_AWAITED, idColumn), column(due, 0)))
                .replaceWith(true);
    }

    /** An array, as one parameter. */
    private static Object column(List<Object[]> rows, int place) {
        return rows.stream().map(row -> (String) row[place]).distinct().toArray(String[]::new);
    }
}
