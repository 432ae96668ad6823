package io.tarn.pool;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Node;
import io.tarn.kit.events.Event;
import io.tarn.kit.testing.RealServers;
import io.tarn.pool.BillingModel.ModelSeat;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.net.URL;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RandomHistoriesTest {
    @TestHTTPResource
    URL url;

    @Inject
    Calendar calendar;

    private Rental rental;
    private Instant start;
    private Instant now;
    private Random random;
    private final BillingModel model = new BillingModel();
    /** Facts that have happened, and that pool-service has yet to hear of, or will hear of again. */
    private final List<Event<?>> inFlight = new ArrayList<>();

    @BeforeEach
    void begin() {
        start = calendar.goTo("2024-01-30T22:00:00Z");
        rental = new Rental(url);
    }

    @AfterEach
    void end() {
        calendar.forget(rental.project);
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("histories", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theLedgerEqualsTheModelHoweverEventsAreDelayedAndRepeated(int seed) {
        random = new Random(seed);
        now = start;
        boolean prepaid = seed % 4 == 3;
        rental.create(3, prepaid ? Rental.prepaid(1) : Billing.newBuilder());
        admit(prepaid);
        List<Runnable> steps = List.of(
                this::failOrRecover,
                this::failOrRecover,
                this::failOrRecover,
                this::replace,
                this::replace,
                this::grow,
                this::grow,
                this::remove,
                this::convertOrRenew,
                this::changePrices);
        for (int step = 0; step < 30; step++) {
            now = calendar.goTo(now.plusMillis(2_000 + random.nextInt(random.nextBoolean() ? 60_000 : 15_000_000)));
            steps.get(random.nextInt(steps.size())).run();
            Collections.shuffle(inFlight, random);
            inFlight.removeIf(event -> random.nextInt(3) == 0 && deliver(event));
        }
        inFlight.forEach(this::deliver);
        Instant end = calendar.goTo(now.truncatedTo(ChronoUnit.HOURS).plusSeconds(3_600));

        Map<String, BigDecimal> expected = model.totals(start.getEpochSecond(), end.getEpochSecond());
        eventually(() -> {
            Map<String, BigDecimal> totals = new TreeMap<>();
            model.seats.keySet().forEach(seat -> totals.put(seat, BigDecimal.valueOf(0, 8)));
            rental.charges()
                    .forEach(charge ->
                            totals.merge(charge.getSeat(), new BigDecimal(charge.getAmount()), BigDecimal::add));
            assertThat(totals).isEqualTo(expected);
        });
    }

    /** Says whether that was the last time. A repeat may even have another id. */
    private boolean deliver(Event<?> event) {
        rental.probe.tell(
                random.nextBoolean() ? event : Event.of(event.key(), event.payload(), event.trace(), event.time()));
        return random.nextInt(3) > 0;
    }

    private void admit(boolean prepaid) {
        List<ModelSeat> added = new ArrayList<>();
        for (String id : rental.fill(now)) {
            ModelSeat seat = new ModelSeat();
            seat.working.put(now.getEpochSecond(), true);
            model.seats.put(id, seat);
            added.add(seat);
        }
        if (prepaid) {
            model.prepay(added, now.getEpochSecond());
        }
    }

    private void failOrRecover() {
        happen(anyOpenSeat(), random.nextBoolean() ? Node.State.ABNORMAL : Node.State.AVAILABLE);
    }

    /** Another machine takes the seat. The model adds nothing for it, and only pauses the meter. */
    private void replace() {
        String seat = anyOpenSeat();
        for (Node.State state :
                List.of(Node.State.DRAINING, Node.State.REPLACING, Node.State.CREATING, Node.State.AVAILABLE)) {
            now = calendar.goTo(now.plusMillis(1 + random.nextInt(600_000)));
            happen(seat, state);
        }
    }

    private void grow() {
        boolean prepaid = !model.open(true).isEmpty() && random.nextBoolean();
        rental.resize(openSeats().size() + 1, prepaid ? Billing.Mode.PREPAID : Billing.Mode.PAY_PER_USE);
        admit(prepaid);
    }

    private void remove() {
        if (openSeats().size() == 1) {
            return;
        }
        String id = anyOpenSeat();
        ModelSeat seat = model.seats.get(id);
        seat.open = false;
        if (seat.isPrepaid()) {
            rental.unsubscribe(id);
            model.unsubscribe(seat, now.getEpochSecond());
        } else {
            rental.delete(id);
            seat.meteredUntil = now.getEpochSecond();
        }
        inFlight.add(rental.emptied(id, now));
    }

    private void convertOrRenew() {
        if (model.open(false).isEmpty()) {
            rental.renew();
            model.renew();
        } else {
            rental.convert(model.open(true).isEmpty() ? 1 : 0);
            model.prepay(model.open(false), now.getEpochSecond());
        }
    }

    private void changePrices() {
        long hourly = random.nextInt(1_000);
        model.monthlyPrice = random.nextInt(500_000);
        model.hourlyPrices.put(now.getEpochSecond() + 1, hourly);
        rental.price(
                BigDecimal.valueOf(hourly, 2).toPlainString(),
                BigDecimal.valueOf(model.monthlyPrice, 2).toPlainString());
    }

    private void happen(String seat, Node.State state) {
        model.seats
                .get(seat)
                .working
                .put(now.getEpochSecond(), state == Node.State.AVAILABLE || state == Node.State.DRAINING);
        inFlight.add(rental.nodeEvent(seat, state, now));
    }

    private List<String> openSeats() {
        return model.seats.keySet().stream()
                .filter(id -> model.seats.get(id).open)
                .toList();
    }

    private String anyOpenSeat() {
        return openSeats().get(random.nextInt(openSeats().size()));
    }
}
