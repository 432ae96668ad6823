package io.tarn.kit.store;

import io.quarkus.runtime.configuration.DurationConverter;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.Optional;

/** Reads a setting that says how long something is kept. */
public final class Retentions {
    private static final Duration SHORTEST = Duration.ofDays(1);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Retentions() {}

    /** Empty for "forever". */
    public static Optional<Duration> parse(String setting, String text) {
        if (text.strip().equalsIgnoreCase("forever")) {
            return Optional.empty();
        }
        Duration kept;
        try {
            kept = DurationConverter.parseDuration(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw unusable(setting, text);
        }
        if (kept == null || kept.compareTo(SHORTEST) < 0 || kept.compareTo(LONGEST) > 0) {
            throw unusable(setting, text);
        }
        return Optional.of(kept);
    }

    private static IllegalArgumentException unusable(String setting, String text) {
        return new IllegalArgumentException(
                setting + " must be from 1d to 36500d, or forever, not " + Refusal.quote(text) + ".");
    }
}
