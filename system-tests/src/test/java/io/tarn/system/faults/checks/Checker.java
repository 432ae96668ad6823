package io.tarn.system.faults.checks;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Holds a history against the final state. */
public final class Checker {
    private Checker() {}

    /** A sentence for each broken promise. */
    public static List<String> violations(History history, FinalState state) {
        List<String> found = new ArrayList<>();
        Answers.check(history, found::add);
        Effects.check(history, state, found::add);
        Seats.check(history, state, found::add);
        Endings.check(history, state, found::add);
        Runs.check(history, state, found::add);
        Ledger.check(state, found::add);
        Watches.check(history, state, found::add);
        return found;
    }

    static List<JsonNode> with(Stream<JsonNode> items, String field, String value) {
        return items.filter(item -> item.path(field).asText().equals(value)).toList();
    }
}
