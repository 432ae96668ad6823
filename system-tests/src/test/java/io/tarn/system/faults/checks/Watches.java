package io.tarn.system.faults.checks;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A watcher was sent its pool's history, once and in order, and that has every step of each job and operation. */
final class Watches {
    private Watches() {}

    static void check(History history, FinalState state, Consumer<String> report) {
        history.watched().forEach((name, watched) -> {
            FinalState.Pool pool = state.pools().get(name);
            if (!watched.equals(pool.events())) {
                report.accept("The watcher of %s was sent %d events, which differ from its history's %d"
                        .formatted(name, watched.size(), pool.events().size()));
            }
            Map<String, List<JsonNode>> steps = watched.stream()
                    .filter(event -> !event.path("newState").asText().isEmpty())
                    .collect(groupingBy(event -> event.path("subject").asText()));
            Stream.concat(pool.jobs().stream(), pool.operations().stream()).forEach(subject -> {
                String id = subject.path("id").asText();
                List<JsonNode> own = steps.getOrDefault(id, List.of());
                if (!leadTo(own, subject.path("state").asText())) {
                    report.accept("The watcher of " + name + " missed a step of " + id + ": " + own);
                }
            });
        });
    }

    private static boolean leadTo(List<JsonNode> steps, String end) {
        String state = "";
        for (JsonNode step : steps) {
            if (!step.path("oldState").asText().equals(state)) {
                return false;
            }
            state = step.path("newState").asText();
        }
        return state.equals(end);
    }
}
