package io.tarn.node;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;

/**
 * Every change to machines, seats, nodes and runs is made under this one lock. Filling a seat touches all four, and
 * changes arrive in batches, so finer locks would buy little.
 */
public final class Inventory {
    private Inventory() {}

    public static Uni<Void> lock(Transaction transaction) {
        return transaction.lock("inventory");
    }
}
