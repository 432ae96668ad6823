package io.tarn.node;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;

/**
 * Every change to machines, seats, nodes, runs and operations is made under this one lock. Most touch several, and
 * changes arrive in batches, so finer locks would buy little.
 */
public final class Inventory {
    /** Signalled when something has happened that an operation, or a pool's self-healing, may be waiting for. */
    public static final String CHANGED = "inventory";

    private Inventory() {}

    public static Uni<Void> lock(Transaction transaction) {
        return transaction.lock("inventory");
    }
}
