package io.tarn.system.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.tarn.system.faults.history.Attempt;
import io.tarn.system.faults.history.Fault;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Mark;
import io.tarn.system.faults.history.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** How much a history tried, in one line. */
final class Summary {
    private Summary() {}

    static String of(History history) {
        List<Attempt> calls = history.requests().stream()
                .flatMap(request -> request.attempts().stream())
                .toList();
        return "faults %s; acknowledged %s; calls by status %s; slowest 503 %d ms; %d real runs; %d events watched"
                .formatted(
                        tally(history.faults().stream().map(Fault::kind)),
                        tally(history.requests().stream()
                                .filter(request -> request.act().changes() && request.acknowledged())
                                .map(Request::act)),
                        tally(calls.stream().map(Attempt::status)),
                        calls.stream()
                                .filter(call -> call.status() == 503)
                                .mapToLong(call -> call.end() - call.start())
                                .max()
                                .orElse(0),
                        history.marks().stream().filter(Mark::start).count(),
                        history.watched().values().stream().mapToInt(List::size).sum());
    }

    private static <T> Map<T, Long> tally(Stream<T> values) {
        return values.collect(groupingBy(Function.identity(), TreeMap::new, counting()));
    }
}
