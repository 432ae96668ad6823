package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Usage;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.ZoneOffset;

/** What a user's ended runs in a queue have used. */
@Entity
@Table(name = "account_usage")
class UsageRow {
    @Id
    String id;

    String poolId;
    String queue;
    String userName;
    double cpu;
    double memory;
    double accelerators;
    Instant decayTime;

    UsageRow() {}

    static Uni<?> save(Transaction transaction, String poolId, Usage usage) {
        Account account = usage.account();
        return transaction.execute(
                """
                insert into account_usage values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict (id) do update
                set cpu = $5, memory = $6, accelerators = $7, decay_time = $8""",
                String.join("/", poolId, account.queue(), account.user()),
                poolId,
                account.queue(),
                account.user(),
                usage.cpu(),
                usage.memory(),
                usage.accelerators(),
                usage.at().atOffset(ZoneOffset.UTC));
    }

    Usage usage() {
        return new Usage(new Account(queue, userName), cpu, memory, accelerators, decayTime);
    }
}
