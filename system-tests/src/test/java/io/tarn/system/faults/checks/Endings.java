package io.tarn.system.faults.checks;

import static java.util.stream.Collectors.toSet;

import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import java.util.Set;
import java.util.function.Consumer;

/** Every operation ended, and so did every job: cancelled if it was told to be, which only endless ones are, and otherwise well. */
final class Endings {
    private static final Set<String> ENDED = Set.of("SUCCEEDED", "FAILED", "CANCELLED");

    private Endings() {}

    static void check(History history, FinalState state, Consumer<String> report) {
        Set<String> cancelled = history.requests(Act.CANCEL)
                .flatMap(cancel -> cancel.acknowledgement().stream())
                .map(job -> job.path("id").asText())
                .collect(toSet());
        state.all(FinalState.Pool::jobs).forEach(job -> {
            String due = cancelled.contains(job.path("id").asText()) ? "CANCELLED" : "SUCCEEDED";
            if (!job.path("state").asText().equals(due)) {
                report.accept("A job is not " + due + ": " + job);
            }
        });
        state.all(FinalState.Pool::operations)
                .filter(operation -> !ENDED.contains(operation.path("state").asText()))
                .forEach(operation -> report.accept("An operation has not ended: " + operation));
    }
}
