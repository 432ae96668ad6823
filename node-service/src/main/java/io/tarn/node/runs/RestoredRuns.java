package io.tarn.node.runs;

import io.smallrye.mutiny.Uni;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.api.Trace;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.nodes.Nodes;
import jakarta.inject.Singleton;
import java.util.stream.Collectors;

/**
 * A run that had not started in the backup may have run since, so no agent is sent it again. It ends as refused, and its job
 * is placed afresh. {@link Runs} does the same with assignments that were still on their way.
 */
@Singleton
final class RestoredRuns implements AfterRestore {
    private final Nodes nodes;

    RestoredRuns(Nodes nodes) {
        this.nodes = nodes;
    }

    @Override
    public Uni<?> apply(Transaction transaction, Restore restore) {
        return Inventory.lock(transaction)
                .chain(() -> transaction
                        .session()
                        .createSelectionQuery("from RunRow where endTime is null and started = false", RunRow.class)
                        .getResultList())
                .invoke(runs -> runs.forEach(run -> run.end(
                        transaction, RunEnded.newBuilder().setCause(RunEnded.Cause.REFUSED), transaction.now())))
                .call(transaction::update)
                .call(runs -> nodes.releaseEmptied(
                        transaction,
                        runs.stream().map(run -> run.machineId).collect(Collectors.toSet()),
                        Trace.start()));
    }
}
