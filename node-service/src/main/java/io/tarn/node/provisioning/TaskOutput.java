package io.tarn.node.provisioning;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/** What programs printed for one node of an operation. It is kept apart, as only a reader of the record needs it. */
public final class TaskOutput {
    private TaskOutput() {}

    static Uni<Integer> append(Transaction transaction, String taskId, String output) {
        return transaction.execute(
                "insert into task_output values ($1, $2)"
                        + " on conflict (task_id) do update set output = task_output.output || excluded.output",
                taskId,
                output);
    }

    /** By task id. */
    public static Uni<Map<String, String>> of(Mutiny.StatelessSession session, List<String> taskIds) {
        return session.createNativeQuery(
                        "select task_id, output from task_output where task_id in (?1)", Object[].class)
                .setParameter(1, taskIds)
                .getResultList()
                .map(rows -> rows.stream().collect(toMap(row -> (String) row[0], row -> (String) row[1])));
    }
}
