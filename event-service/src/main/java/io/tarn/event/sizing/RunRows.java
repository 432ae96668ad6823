package io.tarn.event.sizing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.Timestamp;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.RunReading;
import io.tarn.api.v1.RunUsage;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads runs, newest first.
 *
 * @param soFar the use of those that are running, by their ids
 */
record RunRows(Transaction transaction, Map<String, RunUsage> soFar) {
    private static final String COLUMNS = """
            id, job_id, number, rank, node, start_time, end_time, succeeded, used, cpu_millis, memory_bytes,
            accelerator_millis, node_cpu_millis, node_memory_bytes, node_accelerators, array_id, project, user_id, job_name""";
    private static final String NEWEST = " order by assign_time desc, number desc, rank, id";
    private static final String LATEST = NEWEST + " limit 1000";

    private static final String OF_JOB = latestAndRecords(
            "pool_id = $1 and (job_id = $2 or (array_id = $2 and array_id <> '')) and assign_time is not null",
            " union select unnest($3::text[])");

    private static final String OF_NAME =
            latestAndRecords("project = $1 and user_id = $2 and job_name = $3 and job_name <> ''", "");

    /** Of many runs: the latest, and those that hold a record, so that no peak is missed. */
    private static String latestAndRecords(String condition, String moreIds) {
        return "with own as (select * from run_use where " + condition + ")"
                + " select " + COLUMNS + " from own where id in ((select id from own" + LATEST + ")"
                + Stream.of("cpu_peak", "memory_peak", "accelerator_peak")
                        .map(peak -> " union (select id from own order by " + peak + " desc nulls last limit 1)")
                        .collect(joining())
                + moreIds + ")" + NEWEST;
    }

    record Row(String id, String arrayId, String project, String userId, String name, Run run) {}

    static Map<String, RunUsage> soFar(List<NodeReading> readings) {
        return readings.stream()
                .flatMap(node -> node.getReading().getRunsList().stream())
                .filter(RunReading::hasSoFar)
                .collect(toMap(RunReading::getRunId, RunReading::getSoFar, (one, other) -> one));
    }

    /** Of a job, a task or a whole array. */
    Uni<List<Row>> of(String poolId, String job) {
        // A run's id starts with its job's, and a task's with its array's.
        String[] running =
                soFar.keySet().stream().filter(id -> id.startsWith(job)).toArray(String[]::new);
        return transaction.select(OF_JOB, poolId, job, running).map(this::rows);
    }

    /** Of the same name, user and project, and for a task also of its array. Some may be the job's own. */
    Uni<List<Row>> like(Row row, String poolId, String job) {
        boolean task = !row.arrayId.isEmpty() && !row.arrayId.equals(job);
        return (task ? of(poolId, row.arrayId) : Uni.createFrom().item(List.<Row>of()))
                .chain(tasks -> row.name.isEmpty()
                        ? Uni.createFrom().item(tasks)
                        : transaction
                                .select(OF_NAME, row.project, row.userId, row.name)
                                .map(named -> Stream.concat(tasks.stream(), rows(named).stream())
                                        .toList()));
    }

    private List<Row> rows(List<Object[]> found) {
        return found.stream()
                .map(row -> new Row(
                        (String) row[0],
                        (String) row[15],
                        (String) row[16],
                        (String) row[17],
                        (String) row[18],
                        run(row)))
                .toList();
    }

    private Run run(Object[] row) {
        JobUsage.Run.Builder shown = JobUsage.Run.newBuilder()
                .setJob((String) row[1])
                .setNumber((Integer) row[2])
                .setRank((Integer) row[3])
                .setNode((String) row[4]);
        time(row[5]).ifPresent(shown::setStartTime);
        time(row[6]).ifPresent(shown::setEndTime);
        Run.Stage stage =
                !shown.hasEndTime() ? Run.Stage.RUNNING : (Boolean) row[7] ? Run.Stage.SUCCEEDED : Run.Stage.CUT_SHORT;
        if (stage == Run.Stage.RUNNING) {
            Optional.ofNullable(soFar.get((String) row[0])).ifPresent(shown::setUsed);
        } else if (row[8] instanceof Buffer stored && stored.length() > 0) {
            shown.setUsed(Blobs.read(RunUsage.parser(), stored.getBytes()));
        }
        Held asked = Held.newBuilder()
                .setCpuMillis((Integer) row[9])
                .setMemoryBytes((Long) row[10])
                .setAcceleratorMillis((Integer) row[11])
                .build();
        return new Run(asked, capacity(row, 12), stage, shown.build());
    }

    /** From a node's three columns. */
    static Held capacity(Object[] row, int first) {
        return Held.newBuilder()
                .setCpuMillis((Integer) row[first])
                .setMemoryBytes((Long) row[first + 1])
                .setAcceleratorMillis((Integer) row[first + 2] * 1000)
                .build();
    }

    private static Optional<Timestamp> time(@Nullable Object column) {
        return Optional.ofNullable((OffsetDateTime) column).map(time -> Times.toProto(time.toInstant()));
    }
}
