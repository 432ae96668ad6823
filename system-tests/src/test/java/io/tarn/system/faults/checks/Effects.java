package io.tarn.system.faults.checks;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Request;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;

/** Each acknowledged change took effect exactly once, a refused one never, and one in doubt at most once. */
final class Effects {
    private final History history;
    private final FinalState state;
    private final Consumer<String> report;

    private Effects(History history, FinalState state, Consumer<String> report) {
        this.history = history;
        this.state = state;
        this.report = report;
    }

    static void check(History history, FinalState state, Consumer<String> report) {
        Effects effects = new Effects(history, state, report);
        history.requests().stream().filter(request -> request.act().changes()).forEach(effects::checkRequest);
        state.pools().forEach(effects::checkPool);
    }

    private void checkRequest(Request request) {
        List<JsonNode> records = Checker.with(state.audit().stream(), "traceId", request.key());
        count("audit records of " + request, records, List.of(request));
        request.acknowledgement().ifPresent(reply -> {
            if (request.attempts().stream()
                    .dropWhile(attempt -> attempt.status() != 200)
                    .anyMatch(repeat -> repeat.answered() && !repeat.reply().equals(reply))) {
                report.accept("A repeat of " + request + " got another reply");
            }
            if (!hasLeftItsEffect(request, reply)) {
                report.accept(request + " was acknowledged, and its effect is missing: " + reply);
            }
        });
    }

    /** {@link Seats} and {@link Endings} see to the acts that pass here unasked. */
    private boolean hasLeftItsEffect(Request request, JsonNode reply) {
        FinalState.Pool pool = state.pools().get(request.pool());
        return switch (request.act()) {
            case SUBMIT -> has(pool.jobs(), reply.path("id"));
            case REPLACE -> has(pool.operations(), reply.path("id"));
            case RENEW -> has(state.orders(), reply.at("/term/order"));
            case CREATE_POOL ->
                pool.exists() || !requests(request.pool(), Act.DELETE_POOL).isEmpty();
            case DELETE_POOL -> !pool.exists();
            case DELETE, RELEASE -> !has(pool.seats(), seatOf(request));
            case UNSUBSCRIBE ->
                !has(pool.seats(), seatOf(request))
                        && refunded(seatOf(request)).compareTo(amount(reply.path("refund"))) == 0;
            default -> true;
        };
    }

    private void checkPool(String name, FinalState.Pool pool) {
        count("jobs in " + name, pool.jobs(), requests(name, Act.SUBMIT));
        count(
                "replacements in " + name,
                Checker.with(pool.operations().stream(), "type", "REPLACE"),
                requests(name, Act.REPLACE));
        List<JsonNode> orders = Checker.with(state.orders().stream(), "pool", name);
        count("renewals of " + name, Checker.with(orders.stream(), "type", "RENEWAL"), requests(name, Act.RENEW));
        // Only a prepaid pool has orders, and its clients resize it only to grow.
        if (!orders.isEmpty()) {
            count(
                    "expansions of " + name,
                    Checker.with(orders.stream(), "type", "EXPANSION"),
                    requests(name, Act.RESIZE));
        }
    }

    private void count(String what, List<JsonNode> effects, List<Request> requests) {
        long acknowledged = requests.stream().filter(Request::acknowledged).count();
        long inDoubt = requests.stream().filter(Request::inDoubt).count();
        if (effects.size() < acknowledged || effects.size() > acknowledged + inDoubt) {
            report.accept("There are %d %s, for %d acknowledged and %d in doubt"
                    .formatted(effects.size(), what, acknowledged, inDoubt));
        }
    }

    private List<Request> requests(String pool, Act act) {
        return history.requests(act)
                .filter(request -> request.pool().equals(pool))
                .toList();
    }

    private BigDecimal refunded(JsonNode seat) {
        return Checker.with(state.charges().stream(), "seat", seat.asText()).stream()
                .filter(charge -> charge.path("kind").asText().equals("REFUND"))
                .map(Effects::amount)
                .reduce(BigDecimal.ZERO, BigDecimal::subtract);
    }

    private static BigDecimal amount(JsonNode money) {
        return new BigDecimal(money.path("amount").asText());
    }

    private static JsonNode seatOf(Request removal) {
        return removal.body().at("/nodes/0");
    }

    private static boolean has(List<JsonNode> items, JsonNode id) {
        return items.stream().anyMatch(item -> item.path("id").equals(id));
    }
}
