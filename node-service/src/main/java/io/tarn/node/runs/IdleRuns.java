package io.tarn.node.runs;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stops runs at their idle time-outs. A run's readings and tunnels both pass through the replica that holds its agent's
 * stream, which notes them here and moves the deadline in the run's row.
 */
@Singleton
public final class IdleRuns {
    private static final Duration INTERVAL = Duration.ofSeconds(3);
    private static final String WATCHED = """
            select id, machine_id, cpu_millis, idle_seconds, idle_deadline, idle_seen_time from run
            where idle_seconds > 0 and end_time is null and started and stop_cause is null""";
    private static final String SAVE = """
            update run set idle_deadline = news.deadline, idle_seen_time = $3
            from unnest($1::text[], $2::timestamptz[]) as news (id, deadline) where run.id = news.id""";

    private final Runs runs;

    /** By run id: whether it has been active, for those that have been heard of since the last sweep. */
    private final Map<String, Boolean> heard = new ConcurrentHashMap<>();

    private volatile Map<String, Watched> watched = Map.of();

    private record Watched(String machineId, int cpuMillis, Duration timeout, Optional<Idleness> idleness) {
        static Watched of(Object[] row) {
            return new Watched(
                    (String) row[1],
                    (Integer) row[2],
                    Duration.ofSeconds((Long) row[3]),
                    Optional.ofNullable((OffsetDateTime) row[4])
                            .map(deadline ->
                                    new Idleness(deadline.toInstant(), ((OffsetDateTime) row[5]).toInstant())));
        }
    }

    IdleRuns(Runs runs, Chores chores) {
        this.runs = runs;
        chores.every(INTERVAL, "look for idle runs", this::sweep);
    }

    /** Data has passed through a tunnel into the run. */
    public void used(String runId) {
        if (watched.containsKey(runId)) {
            heard.put(runId, true);
        }
    }

    public void measured(String machineId, Reading reading) {
        for (RunReading each : reading.getRunsList()) {
            Watched run = watched.get(each.getRunId());
            if (run != null && run.machineId().equals(machineId)) {
                Idleness.isBusy(each, run.cpuMillis())
                        .ifPresent(busy -> heard.merge(each.getRunId(), busy, Boolean::logicalOr));
            }
        }
    }

    private Uni<?> sweep(Transaction transaction) {
        return transaction.select(WATCHED).chain(rows -> {
            watched = rows.stream().collect(toMap(row -> (String) row[0], Watched::of));
            Map<String, Boolean> taken = new HashMap<>();
            Map<String, Idleness> moved = new HashMap<>();
            for (Map.Entry<String, Boolean> news : heard.entrySet()) {
                Watched run = watched.get(news.getKey());
                taken.put(news.getKey(), news.getValue());
                if (run != null) {
                    moved.put(
                            news.getKey(),
                            Idleness.after(run.idleness(), news.getValue(), run.timeout(), transaction.now()));
                }
            }
            // Not before, or a commit that fails would forget that a run was in use.
            transaction.afterCommit(() -> taken.forEach(heard::remove));
            return moved.isEmpty() ? Uni.createFrom().voidItem() : save(transaction, moved);
        });
    }

    private Uni<Void> save(Transaction transaction, Map<String, Idleness> moved) {
        List<String> over = moved.entrySet().stream()
                .filter(run -> run.getValue().isOver())
                .map(Map.Entry::getKey)
                .toList();
        return Inventory.lock(transaction)
                .chain(() -> transaction.execute(
                        SAVE,
                        moved.keySet().toArray(String[]::new),
                        moved.values().stream()
                                .map(run -> run.deadline().atOffset(ZoneOffset.UTC))
                                .toArray(OffsetDateTime[]::new),
                        transaction.now().atOffset(ZoneOffset.UTC)))
                .chain(() -> runs.stopIdle(transaction, over));
    }
}
