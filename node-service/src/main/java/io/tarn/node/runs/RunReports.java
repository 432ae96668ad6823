package io.tarn.node.runs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunStart;
import io.tarn.events.v1.LogWritten;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Broker;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.nodes.Nodes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Stores what agents report. A report may repeat an earlier one, and counts only for the unfinished runs of its own
 * machine. All agents' reports share commits.
 */
@Singleton
public final class RunReports {
    private final Database database;
    private final Broker broker;
    private final Nodes nodes;
    private final Clock clock;
    private final Batcher<Reported, Boolean> batcher =
            new Batcher<>(reported -> reported.report().getSerializedSize(), (all, batch) -> commit(batch));

    RunReports(Database database, Broker broker, Nodes nodes, Clock clock) {
        this.clock = clock;
        this.database = database;
        this.broker = broker;
        this.nodes = nodes;
    }

    /** Logs go first, so that once a run's end is known all of its log is on its way. */
    public Uni<Void> store(String machineId, Report report) {
        boolean onlyLogs = report.getStartedCount() + report.getEndedCount() == 0;
        return publishLogs(machineId, report.getLogsList())
                .call(() -> onlyLogs
                        ? Uni.createFrom().voidItem()
                        : batcher.submit(
                                "all",
                                new Reported(
                                        machineId,
                                        report.toBuilder().clearLogs().build())));
    }

    private Uni<Void> publishLogs(String machineId, List<LogChunk> chunks) {
        if (chunks.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return database.read(session -> RunRow.unfinishedAmong(
                        session, chunks.stream().map(LogChunk::getRunId).toList()))
                .chain(runs -> {
                    Map<String, RunRow> own = runs.stream()
                            .filter(run -> run.machineId.equals(machineId))
                            .collect(toMap(run -> run.id, run -> run));
                    return broker.publish(chunks.stream()
                            .filter(chunk -> own.containsKey(chunk.getRunId()) && isWithinAFile(chunk))
                            .map(chunk -> written(requireNonNull(own.get(chunk.getRunId())), chunk))
                            .toList());
                });
    }

    private static boolean isWithinAFile(LogChunk chunk) {
        return chunk.getOffset() >= 0
                && chunk.getOffset() < Long.MAX_VALUE / 2
                && !chunk.getData().isEmpty();
    }

    private Event<LogWritten> written(RunRow run, LogChunk chunk) {
        LogWritten payload = LogWritten.newBuilder()
                .setJobId(run.jobId)
                .setRun(run.number)
                .setRank(run.rank)
                .setOffset(chunk.getOffset())
                .setData(chunk.getData())
                .build();
        return Event.of(run.poolId, payload, new Trace(run.trace), clock.instant());
    }

    private Uni<List<Decision<Boolean>>> commit(List<Reported> batch) {
        Set<String> runIds = batch.stream().flatMap(Reported::runIds).collect(toSet());
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> RunRow.unfinishedAmong(transaction.session(), runIds))
                        .chain(runs -> {
                            Map<String, RunRow> byId = runs.stream().collect(toMap(run -> run.id, run -> run));
                            batch.forEach(reported -> reported.applyTo(transaction, byId));
                            Set<String> freed = runs.stream()
                                    .filter(run -> run.endTime != null)
                                    .map(run -> run.machineId)
                                    .collect(toSet());
                            return transaction
                                    .update(runs)
                                    .chain(() -> nodes.releaseEmptied(transaction, freed, Trace.start()));
                        }))
                .replaceWith(Collections.nCopies(batch.size(), Decision.accept(true)));
    }

    private record Reported(String machineId, Report report) {
        Stream<String> runIds() {
            return Stream.concat(
                    report.getStartedList().stream().map(RunStart::getRunId),
                    report.getEndedList().stream().map(RunEnd::getRunId));
        }

        void applyTo(Transaction transaction, Map<String, RunRow> runs) {
            Instant now = transaction.now();
            for (RunStart start : report.getStartedList()) {
                own(runs, start.getRunId())
                        .filter(run -> !run.started)
                        .ifPresent(run ->
                                run.start(transaction, RunEnding.plausible(start.getTime(), run.assignTime, now)));
            }
            for (RunEnd end : report.getEndedList()) {
                own(runs, end.getRunId())
                        .ifPresent(run -> run.end(
                                transaction,
                                RunEnding.of(end, Optional.ofNullable(run.stopCause)),
                                RunEnding.plausible(end.getTime(), run.assignTime, now)));
            }
        }

        private Optional<RunRow> own(Map<String, RunRow> runs, String id) {
            return Optional.ofNullable(runs.get(id))
                    .filter(run -> run.machineId.equals(machineId) && run.endTime == null);
        }
    }
}
