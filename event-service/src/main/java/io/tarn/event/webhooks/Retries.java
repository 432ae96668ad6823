package io.tarn.event.webhooks;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** When a delivery is tried again: ten attempts over about three days, as Standard Webhooks suggests. */
@Rule
final class Retries {
    private static final List<Duration> PAUSES = List.of(
            ofSeconds(5),
            ofMinutes(5),
            ofMinutes(30),
            ofHours(2),
            ofHours(5),
            ofHours(10),
            ofHours(14),
            ofHours(20),
            ofHours(24));
    private static final Duration LONGEST_ASKED = ofHours(24);

    private Retries() {}

    /**
     * The pause before the next attempt; empty if there is to be none.
     *
     * @param attempts those made, with the one that got this answer
     * @param jitter from 0 to 1: the pause grows by up to a tenth
     */
    static Optional<Duration> pause(int attempts, Answer answer, double jitter) {
        if (answer.succeeded() || answer.gone() || attempts > PAUSES.size()) {
            return Optional.empty();
        }
        Duration asked = Collections.min(List.of(answer.retryAfter(), LONGEST_ASKED));
        Duration pause = Collections.max(List.of(PAUSES.get(attempts - 1), asked));
        return Optional.of(pause.plusMillis((long) (pause.toMillis() * jitter / 10)));
    }
}
