package io.tarn.pool.ledger;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.api.Trace;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;

/** Tells each project's billing systems where its ledger goes on from. */
@Singleton
final class RestoredLedgers implements AfterRestore {
    private final Tariff tariff;

    RestoredLedgers(Tariff tariff) {
        this.tariff = tariff;
    }

    @Override
    public Uni<?> apply(Transaction transaction, Restore restore) {
        return transaction
                .select("select project from account order by project")
                .chain(projects -> Transaction.each(
                        projects,
                        project -> LockedAccount.of(transaction, Trace.start(), tariff, (String) project[0])
                                .invoke(account -> account.skipPast(restore))
                                .chain(LockedAccount::save)));
    }
}
