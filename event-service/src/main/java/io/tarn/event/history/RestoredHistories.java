package io.tarn.event.history;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;

/** Moves each history past every cursor that a watcher may hold, so that one who resumes gets all that follows the restore. */
@Singleton
final class RestoredHistories implements AfterRestore {
    @Override
    public Uni<?> apply(Transaction transaction, Restore restore) {
        return transaction.execute("update history set last_cursor = greatest(last_cursor, $1)", restore.firstNumber());
    }
}
