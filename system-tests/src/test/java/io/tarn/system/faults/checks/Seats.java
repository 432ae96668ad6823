package io.tarn.system.faults.checks;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Request;
import io.tarn.system.harness.Rest;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A pool always had the seats that its acknowledged changes add up to, and never lost its last node. One client changes and
 * reads each pool's seats, so its requests are in order.
 */
final class Seats {
    private Seats() {}

    static void check(History history, FinalState state, Consumer<String> report) {
        state.pools().forEach((name, pool) -> {
            Optional<Integer> due = Optional.empty();
            for (Request request : history.requests()) {
                if (request.pool().equals(name)) {
                    due = after(request, due);
                    if (request.act() == Act.READ_SEATS && request.acknowledged()) {
                        JsonNode seats = request.acknowledgement().orElseThrow().path("seats");
                        look(name + " at " + request, Rest.items(seats), due, report);
                    }
                }
            }
            if (pool.exists()) {
                look(name + " at the end", pool.seats(), due, report);
            }
        });
    }

    /** The count of open seats, which is unknown after a change in doubt. */
    private static Optional<Integer> after(Request request, Optional<Integer> before) {
        boolean setsCount = request.act() == Act.CREATE_POOL || request.act() == Act.RESIZE;
        if (!setsCount && !request.act().removesSeat()) {
            return before;
        }
        if (!request.acknowledged()) {
            return request.inDoubt() ? Optional.empty() : before;
        }
        return setsCount
                ? Optional.of(request.body().at("/resources/0/count").asInt())
                : before.map(count -> count - 1);
    }

    private static void look(String pool, List<JsonNode> seats, Optional<Integer> due, Consumer<String> report) {
        int filled = Checker.with(seats.stream(), "state", "FILLED").size();
        int open = filled + Checker.with(seats.stream(), "state", "WAITING").size();
        if (filled == 0) {
            report.accept("Pool " + pool + " had lost its last node");
        }
        if (open != due.orElse(open)) {
            report.accept(
                    "Pool " + pool + " had " + open + " open seats, and its changes add up to " + due.orElseThrow());
        }
    }
}
