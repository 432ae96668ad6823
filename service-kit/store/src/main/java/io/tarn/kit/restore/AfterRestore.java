package io.tarn.kit.restore;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;

/** What a service does once after each restore, before it serves or reads anything. Each service has one such bean. */
public interface AfterRestore {
    Uni<?> apply(Transaction transaction, Restore restore);
}
