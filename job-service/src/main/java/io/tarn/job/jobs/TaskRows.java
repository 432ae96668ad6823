package io.tarn.job.jobs;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

/** The rows of an array's tasks, read and written many to a statement. */
final class TaskRows {
    /** The columns in which new tasks are alike, and that have no default that serves. */
    private static final String ALIKE = """
            pool_id, user_id, user_name, trace, create_time, request_bytes, upload_key, priority, cpu_millis, memory_bytes,
            accelerator_millis, exclusive, asked_nodes, trusted, workdir, state, runs, requeues, message, private_message,
            node_ids, node_names, accelerator_indexes, log_bytes, queue, models, node_count, time_limit_millis, held,
            retries, max_requeues, array_id, max_running, contained""";

    private TaskRows() {}

    /** A queued task: what sets it apart from the others. */
    record Task(String id, long sequence, boolean held) {
        Ticket ticket(Ticket like) {
            return new Ticket(
                    id,
                    sequence,
                    like.priority(),
                    like.account(),
                    like.demand(),
                    like.timeLimit(),
                    like.array(),
                    like.requestBytes());
        }
    }

    static String idOf(String arrayId, int index) {
        return arrayId + "_" + index;
    }

    /** Null if the pool has no such array. */
    static Uni<JobRow> first(Mutiny.StatelessSession session, String poolId, String arrayId) {
        return session.createSelectionQuery("from JobRow where arrayId = :array order by sequence", JobRow.class)
                .setParameter("array", arrayId)
                .setMaxResults(1)
                .getSingleResultOrNull()
                .onItem()
                .ifNotNull()
                .transformToUni(task -> task.poolId.equals(poolId)
                        ? Uni.createFrom().item(task)
                        : Uni.createFrom().nullItem());
    }

    /** Stores copies of a new array's first task, with these indexes and the sequences that follow its own. */
    static Uni<?> copy(Transaction transaction, JobRow first, List<Integer> indexes) {
        return transaction.execute(
                "insert into job (id, sequence, array_index, " + ALIKE
                        + ") select array_id || '_' || index, sequence + place, index, " + ALIKE
                        + " from job, unnest($2::integer[]) with ordinality as task (index, place) where id = $1",
                first.id,
                indexes.toArray(Integer[]::new));
    }

    static Uni<List<Task>> queued(Transaction transaction, String arrayId) {
        return tasks(transaction.select(
                "select id, sequence, held from job where array_id = $1 and state = 'QUEUED'", arrayId));
    }

    /** The queued tasks of each of the pool's arrays. */
    static Uni<Map<String, List<Task>>> allQueued(Transaction transaction, String poolId) {
        return transaction
                .select("""
                        select array_id, array_agg(array_index), array_agg(sequence), array_agg(held) from job
                        where pool_id = $1 and state = 'QUEUED' and end_time is null and array_id is not null
                        group by array_id""", poolId)
                .map(rows -> rows.stream()
                        .collect(toMap(
                                row -> (String) row[0],
                                row -> tasks(
                                        (String) row[0], (Integer[]) row[1], (Long[]) row[2], (Boolean[]) row[3]))));
    }

    /** Returns the queued tasks that it changed. */
    static Uni<List<Task>> setHeld(Transaction transaction, String arrayId, boolean held) {
        return tasks(transaction.select(
                "update job set held = $2 where array_id = $1 and state = 'QUEUED' and held <> $2 returning id, sequence, held",
                arrayId,
                held));
    }

    static Uni<List<Task>> cancelQueued(Transaction transaction, String arrayId, String why) {
        String cancel = """
                update job set state = 'CANCELLED', held = false, message = $2, private_message = '', end_time = $3
                where array_id = $1 and state = 'QUEUED' returning id, sequence, held""";
        return tasks(transaction.select(cancel, arrayId, why, transaction.now().atOffset(ZoneOffset.UTC)));
    }

    private static List<Task> tasks(String arrayId, Integer[] indexes, Long[] sequences, Boolean[] held) {
        return IntStream.range(0, indexes.length)
                .mapToObj(at -> new Task(idOf(arrayId, indexes[at]), sequences[at], held[at]))
                .toList();
    }

    private static Uni<List<Task>> tasks(Uni<List<Object[]>> rows) {
        return rows.map(all -> all.stream()
                .map(row -> new Task((String) row[0], (Long) row[1], (Boolean) row[2]))
                .toList());
    }

    static Uni<List<String>> placed(Mutiny.StatelessSession session, String arrayId) {
        return session.createSelectionQuery(
                        "select id from JobRow where arrayId = :array and state in :states", String.class)
                .setParameter("array", arrayId)
                .setParameter("states", Lifecycle.PLACED)
                .getResultList();
    }

    static Uni<JobRow> at(Mutiny.StatelessSession session, String poolId, long sequence) {
        return session.createSelectionQuery("from JobRow where poolId = :pool and sequence = :sequence", JobRow.class)
                .setParameter("pool", poolId)
                .setParameter("sequence", sequence)
                .getSingleResult();
    }

    /** With no tasks, if the pool has no such array. */
    static Uni<TaskTally> tally(Mutiny.StatelessSession session, String poolId, String arrayId) {
        return session.createSelectionQuery("""
                        select state, held, count(*), min(sequence), min(startTime), max(endTime), poolId
                        from JobRow where arrayId = :array group by poolId, state, held""", Object[].class)
                .setParameter("array", arrayId)
                .getResultList()
                .map(rows -> sum(rows.stream()
                        .filter(row -> row[6].equals(poolId))
                        .map(row -> new Group(
                                (Job.State) row[0],
                                (Boolean) row[1],
                                ((Long) row[2]).intValue(),
                                (Long) row[3],
                                (Instant) row[4],
                                (Instant) row[5]))
                        .toList()));
    }

    private static TaskTally sum(List<Group> groups) {
        ToIntFunction<List<Job.State>> count = states -> groups.stream()
                .filter(group -> states.contains(group.state()))
                .mapToInt(Group::count)
                .sum();
        List<Group> queued = groups.stream()
                .filter(group -> group.state() == Job.State.QUEUED)
                .toList();
        return new TaskTally(
                Job.TaskCounts.newBuilder()
                        .setTotal(groups.stream().mapToInt(Group::count).sum())
                        .setQueued(count.applyAsInt(List.of(Job.State.QUEUED)))
                        .setRunning(count.applyAsInt(Lifecycle.PLACED))
                        .setSucceeded(count.applyAsInt(List.of(Job.State.SUCCEEDED)))
                        .setFailed(count.applyAsInt(List.of(Job.State.FAILED)))
                        .setCancelled(count.applyAsInt(List.of(Job.State.CANCELLED)))
                        .setTimedOut(count.applyAsInt(List.of(Job.State.TIMED_OUT)))
                        .build(),
                !queued.isEmpty() && queued.stream().allMatch(Group::held),
                queued.stream().map(Group::first).min(Long::compare).orElse(null),
                groups.stream()
                        .flatMap(group -> Stream.ofNullable(group.start()))
                        .min(Instant::compareTo)
                        .orElse(null),
                groups.stream()
                        .flatMap(group -> Stream.ofNullable(group.end()))
                        .max(Instant::compareTo)
                        .orElse(null));
    }

    private record Group(
            Job.State state,
            boolean held,
            int count,
            long first,
            @Nullable Instant start,
            @Nullable Instant end) {}
}
