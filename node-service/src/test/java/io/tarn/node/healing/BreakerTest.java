package io.tarn.node.healing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BreakerTest {
    private final Breaker breaker = new Breaker(30, Duration.ofMinutes(10));

    @ParameterizedTest
    @CsvSource({
        "1, 1, false",
        "1, 2, false",
        "2, 2, true",
        "2, 6, true",
        "2, 7, false",
        "3, 10, false",
        "4, 10, true",
        "30, 100, false"
    })
    void itTripsOnMoreThanOneNodeAndMoreThanItsShare(int broken, int nodes, boolean tripped) {
        assertThat(breaker.isTrippedByPool(broken, nodes)).isEqualTo(tripped);
    }

    @ParameterizedTest
    @CsvSource({"9, 9, false", "10, 19, true", "10, 20, false"})
    void itTripsWhenMostOfAnInstallationIsSilent(int silent, int nodes, boolean tripped) {
        assertThat(breaker.isTrippedByInstallation(silent, nodes)).isEqualTo(tripped);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0 1440, 1", "10 0, 2", "0 8 16 17 18 600, 4"})
    void onlyFaultsThatBeganWithinItsWindowAreTogether(String minutes, int together) {
        assertThat(breaker.together(Stream.of(minutes.split(" "))
                        .map(minute -> Instant.EPOCH.plus(Duration.ofMinutes(Long.parseLong(minute))))
                        .toList()))
                .isEqualTo(together);
    }
}
