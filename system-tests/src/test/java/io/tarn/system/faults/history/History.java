package io.tarn.system.faults.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that was seen from outside Tarn during a fault run.
 *
 * @param requests in the order in which they were begun
 * @param watched by pool, the events that its watcher was sent
 */
public record History(
        List<Request> requests, List<Fault> faults, List<Mark> marks, Map<String, List<JsonNode>> watched) {
    public Stream<Request> requests(Act act) {
        return requests.stream().filter(request -> request.act() == act);
    }

    public Stream<Fault> faults(Fault.Kind kind, String target) {
        return faults.stream()
                .filter(fault -> fault.kind() == kind && fault.target().equals(target));
    }
}
