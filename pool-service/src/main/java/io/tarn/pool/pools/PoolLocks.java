package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;

/** Takes a pool's lock, which is its project's account's. The pool comes with its term up to date. */
@Singleton
final class PoolLocks {
    private final Tariff tariff;

    PoolLocks(Tariff tariff) {
        this.tariff = tariff;
    }

    Uni<LockedPool> create(Transaction transaction, Trace trace, PoolRow row) {
        return LockedAccount.of(transaction, trace, tariff, row.project)
                .call(() -> PoolRow.named(transaction.session(), row.project, row.name)
                        .getSingleResultOrNull()
                        .onItem()
                        .ifNotNull()
                        .failWith(() -> new Refusal(
                                        Reason.ALREADY_EXISTS,
                                        "The project already has a pool " + Refusal.quote(row.name) + ".")
                                .with("pool", row.name)))
                .map(account -> new LockedPool(transaction, trace, account, row, List.of()));
    }

    Uni<LockedPool> named(Transaction transaction, Trace trace, String project, String name) {
        return lock(
                transaction,
                trace,
                project,
                () -> PoolRow.require(PoolRow.named(transaction.session(), project, name), name));
    }

    /** Gives null for a pool that never was. */
    Uni<LockedPool> withId(Transaction transaction, Trace trace, String id) {
        Supplier<Uni<PoolRow>> read = () -> transaction.session().get(PoolRow.class, id);
        return read.get()
                .onItem()
                .ifNotNull()
                .transformToUni(unlocked -> lock(transaction, trace, unlocked.project, read));
    }

    private Uni<LockedPool> lock(Transaction transaction, Trace trace, String project, Supplier<Uni<PoolRow>> read) {
        return LockedAccount.of(transaction, trace, tariff, project)
                .chain(account -> read.get()
                        .chain(row -> SeatRow.notClosed(transaction.session(), row.id, 0)
                                .getResultList()
                                .map(seats -> new LockedPool(transaction, trace, account, row, seats))))
                .call(pool -> pool.loadFlavors(pool.row.openSeats.fieldNames()))
                .invoke(pool -> new TermClock(pool).catchUp());
    }
}
