package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;

/** A job that was unfinished in the backup may have had more runs since. Its mark keeps later run ids and log cursors apart from theirs. */
@Singleton
final class RestoredJobs implements AfterRestore {
    @Override
    public Uni<?> apply(Transaction transaction, Restore restore) {
        return transaction
                .execute(
                        "update pool set deleted_sequence = greatest(deleted_sequence, $1), writer = 'restore', previous_writer = null",
                        restore.firstNumber())
                .chain(() ->
                        transaction.execute("update job set restore_mark = $1 where end_time is null", restore.mark()));
    }
}
