package io.tarn.system.faults.work;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.Act;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** The one client that changes a pool's seats. It asks for the last node's removal as readily as for any other's. */
record SeatClient(Caller caller, String pool, String flavor, List<Act> choices) implements Client {
    static final int MOST_SEATS = 4;

    @Override
    public void act(Random random) throws InterruptedException {
        Act act = choices.get(random.nextInt(choices.size()));
        int number = random.nextInt(1_000);
        List<JsonNode> open = caller.readUntil(Act.READ_SEATS, pool, "/seats", any -> true)
                .path("seats")
                .valueStream()
                .filter(seat -> !seat.path("state").asText().equals("CLOSING"))
                .toList();
        if (act.removesSeat()) {
            String seat = open.get(number % open.size()).path("id").asText();
            caller.ask(
                    act,
                    pool,
                    "/nodes:" + act.name().toLowerCase(Locale.ROOT),
                    Map.of("nodes", List.of(seat), "force", true));
        } else if (act == Act.RENEW) {
            caller.ask(act, pool, ":renew", Map.of());
        } else if (act == Act.RESIZE) {
            // A resize closes no prepaid seat.
            int count = choices.contains(Act.RENEW) ? open.size() + 1 : 1 + number % MOST_SEATS;
            if (count <= MOST_SEATS) {
                caller.ask(act, pool, ":resize", Map.of("resources", Caller.resources(flavor, count), "force", true));
            }
        }
    }
}
