package io.tarn.job.jobs;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Usage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rows that one transaction of a pool's writer has read or changed. Each kind is saved in one round trip. */
final class TouchedRows {
    private final Transaction transaction;
    private final String poolId;
    private final Map<String, JobRow> loaded = new HashMap<>();
    private final Set<JobRow> added = new LinkedHashSet<>();
    private final Set<JobRow> changed = new LinkedHashSet<>();
    private final List<WaitRow> waits = new ArrayList<>();
    private final Set<String> waitsOver = new HashSet<>();
    private final Map<Account, Usage> usages = new HashMap<>();

    TouchedRows(Transaction transaction, String poolId) {
        this.transaction = transaction;
        this.poolId = poolId;
    }

    /** Those that the pool has, in the order of the ids. */
    Uni<List<JobRow>> load(Collection<String> jobIds) {
        Set<String> missing =
                jobIds.stream().filter(jobId -> !loaded.containsKey(jobId)).collect(toSet());
        return JobRow.among(transaction.session(), poolId, missing).map(jobs -> {
            jobs.forEach(job -> loaded.put(job.id, job));
            return jobIds.stream().flatMap(jobId -> find(jobId).stream()).toList();
        });
    }

    /** Among those that have been loaded. */
    Optional<JobRow> find(String jobId) {
        return Optional.ofNullable(loaded.get(jobId));
    }

    JobRow get(String jobId) {
        return find(jobId).orElseThrow();
    }

    void add(JobRow job) {
        loaded.put(job.id, job);
        added.add(job);
    }

    void changed(JobRow job) {
        if (!added.contains(job)) {
            changed.add(job);
        }
    }

    void add(WaitRow wait) {
        waits.add(wait);
    }

    void waitIsOver(String waiter) {
        waitsOver.add(waiter);
    }

    void changed(Usage usage) {
        usages.put(usage.account(), usage);
    }

    /** For a statement that changes an array's rows behind the backs of those in memory. */
    Uni<Void> saveAndForget(String arrayId) {
        return save().invoke(() -> loaded.values().removeIf(job -> arrayId.equals(job.arrayId)));
    }

    Uni<Void> save() {
        return transaction
                .insert(added)
                .invoke(() -> RequestRow.insert(transaction, added))
                .chain(() -> transaction.update(changed))
                .chain(() -> transaction.insert(waits))
                .call(() -> waitsOver.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : transaction.execute(
                                "delete from job_wait where id = any ($1)", (Object) waitsOver.toArray(String[]::new)))
                .chain(() -> Transaction.each(usages.values(), usage -> UsageRow.save(transaction, poolId, usage)))
                .invoke(() -> List.of(added, changed, waits, waitsOver, usages.keySet())
                        .forEach(Collection::clear));
    }
}
