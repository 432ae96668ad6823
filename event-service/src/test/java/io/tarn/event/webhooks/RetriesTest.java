package io.tarn.event.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetriesTest {
    private static final Answer BROKEN = Answer.of(500, Duration.ZERO);

    @Test
    void tenAttemptsSpanThreeDays() {
        Duration all = IntStream.rangeClosed(1, 9)
                .mapToObj(attempts -> Retries.pause(attempts, BROKEN, 0).orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);

        assertThat(all).isEqualTo(Duration.parse("PT75H35M5S"));
        assertThat(Retries.pause(10, BROKEN, 0)).isEmpty();
        assertThat(Retries.pause(2, BROKEN, 1)).contains(Duration.ofSeconds(330));
    }

    @Test
    void successAndGoneEndIt() {
        assertThat(Retries.pause(1, Answer.of(204, Duration.ZERO), 0)).isEmpty();
        assertThat(Retries.pause(1, Answer.of(410, Duration.ZERO), 0)).isEmpty();
        assertThat(Retries.pause(1, Answer.of(302, Duration.ZERO), 0)).isPresent();
    }

    @Test
    void retryAfterCanLengthenAPauseToADay() {
        assertThat(pauseAsked("120")).isEqualTo(Duration.ofMinutes(2));
        assertThat(pauseAsked("Fri, 01 Jan 2027 01:00:00 GMT")).isEqualTo(Duration.ofHours(1));
        assertThat(pauseAsked("999999999999999999")).isEqualTo(Duration.ofDays(1));
        assertThat(pauseAsked("Thu, 31 Dec 2026 01:00:00 GMT")).isEqualTo(Duration.ofSeconds(5));
        assertThat(pauseAsked("soon")).isEqualTo(Duration.ofSeconds(5));
    }

    private static Duration pauseAsked(String header) {
        Duration asked = WebhookSender.retryAfter(header, Instant.parse("2027-01-01T00:00:00Z"));
        return Retries.pause(1, Answer.of(503, asked), 0).orElseThrow();
    }
}
