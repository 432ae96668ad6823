package io.tarn.node.health;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** An unbroken stretch of hearing the gateway. An agent's silence counts only within one. */
@Rule
public record Hearing(Instant since, Instant last) {
    /** Five missed pulses. */
    private static final Duration GAP = Duration.ofSeconds(10);

    /** A clock that has been set back has made a gap too. */
    Hearing pulse(Instant now) {
        return new Hearing(Duration.between(last, now).abs().compareTo(GAP) > 0 ? now : since, now);
    }

    /** An agent last heard before this time has been silent for that long. Empty while the stretch is shorter. */
    public Optional<Instant> silentBefore(Duration silence) {
        return Optional.of(last.minus(silence)).filter(start -> !start.isBefore(since));
    }

    /** Whether something that has been awaited since a time could have been heard for this long. */
    public boolean hasWaited(Instant start, Duration patience) {
        return silentBefore(patience).filter(start::isBefore).isPresent();
    }
}
