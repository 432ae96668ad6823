package io.tarn.pool.metering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Charge;
import io.tarn.api.v1.Node;
import io.tarn.events.v1.NodeChanged;
import io.tarn.pool.terms.Tariffs;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeterTest {
    private static final Instant START = Instant.parse("2027-10-31T00:30:00Z");
    private final NavigableMap<Instant, Boolean> working = new TreeMap<>(Map.of(START, true));
    private final NavigableMap<Instant, BigDecimal> prices = new TreeMap<>(Map.of(Instant.EPOCH, new BigDecimal("1")));

    @Test
    void theHourThatSummerTimeRepeatsIsChargedTwice() {
        assertThat(meter(Optional.empty())
                        .settle(START, START.plusSeconds(7_200), List.of(), Tariffs.in("Europe/Berlin", "EUR")))
                .map(Charge::getAmount)
                .containsExactly("0.50000000", "1.00000000");
    }

    @Test
    void nothingOfTheFirstHourIsChargedBeforeItEnds() {
        assertThat(meter(Optional.empty()).settle(START, START.plusSeconds(1), List.of(), Tariffs.UTC))
                .isEmpty();
    }

    @Test
    void aNewPriceCountsFromItsOwnSecond() {
        prices.put(START.plusSeconds(1), new BigDecimal("2"));
        assertThat(settle(Optional.of(START.plusSeconds(2)), List.of()))
                .map(Charge::getAmount)
                .containsExactly("0.00083333");
    }

    @Test
    void anEndHeardOfLateTakesBackTheHoursAfterIt() {
        List<Charge> ledger = new ArrayList<>(settle(Optional.empty(), List.of()));
        List<Charge> corrections = settle(Optional.of(START.plusSeconds(900)), ledger);
        assertThat(corrections)
                .map(Charge::getKind, Charge::getCorrects, Charge::getAmount)
                .containsExactly(
                        tuple(Charge.Kind.ADJUSTMENT, ledger.get(0).getId(), "-0.25000000"),
                        tuple(Charge.Kind.ADJUSTMENT, ledger.get(1).getId(), "-1.00000000"));
        ledger.addAll(corrections);
        assertThat(settle(Optional.of(START.plusSeconds(900)), ledger)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "AVAILABLE, false, true",
        "DRAINING, false, true",
        "PAUSED, false, true",
        "DRAINING, true, false",
        "PAUSED, true, false",
        "ABNORMAL, false, false",
        "REPLACING, false, false",
        "RESETTING, false, false",
        "REBOOTING, false, false",
        "UPGRADING, false, false"
    })
    void onlyANodeThatCouldRunJobsIsPaidFor(Node.State state, boolean outOfOrder, boolean paid) {
        assertThat(Meter.works(NodeChanged.newBuilder()
                        .setState(state)
                        .setOutOfOrder(outOfOrder)
                        .build()))
                .isEqualTo(paid);
    }

    private List<Charge> settle(Optional<Instant> end, List<Charge> ledger) {
        return meter(end).settle(START, START.plusSeconds(7_200), ledger, Tariffs.UTC);
    }

    private Meter meter(Optional<Instant> end) {
        return new Meter("seat", START, end, working, prices);
    }
}
