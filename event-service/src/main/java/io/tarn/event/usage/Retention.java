package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * How long each tier is kept, and how late a reading may come. A late reading has its minute, hour and day rolled up
 * afresh, so each tier must outlast that.
 */
@Rule
record Retention(Duration lateness, Duration detail, Duration fiveMinutes, Duration hourly) {
    /** So that a caller who asks for exactly what is kept, by a clock of its own, gets it. */
    private static final long LEEWAY = 300;

    Retention {
        require(lateness, Duration.ofMinutes(5), "TARN_USAGE_LATENESS must be 5m or more.");
        require(
                detail,
                lateness.plusHours(1),
                "TARN_USAGE_DETAIL_RETENTION must be an hour more than TARN_USAGE_LATENESS, or longer.");
        require(
                fiveMinutes,
                lateness.plusDays(1),
                "TARN_USAGE_FIVE_MINUTE_RETENTION must be a day more than TARN_USAGE_LATENESS, or longer.");
        require(
                fiveMinutes,
                detail,
                "TARN_USAGE_FIVE_MINUTE_RETENTION must be no shorter than TARN_USAGE_DETAIL_RETENTION.");
        require(
                hourly,
                fiveMinutes,
                "TARN_USAGE_HOURLY_RETENTION must be no shorter than TARN_USAGE_FIVE_MINUTE_RETENTION.");
    }

    private static void require(Duration value, Duration least, String problem) {
        if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** The earliest time that a tier can be asked for. */
    long oldest(Tier tier, long now) {
        Duration kept = switch (tier) {
            case DETAIL -> detail;
            case FIVE_MINUTES -> fiveMinutes;
            case HOURLY -> hourly;
        };
        return now - kept.toSeconds() - LEEWAY;
    }

    /** The finest tier that is kept for a time. */
    Tier finest(long time, long now) {
        return Stream.of(Tier.values())
                .filter(tier -> time >= oldest(tier, now))
                .findFirst()
                .orElse(Tier.HOURLY);
    }

    long oldestTaken(long now) {
        return now - lateness.toSeconds();
    }

    /** The earliest time whose samples a late reading could still need beside it. */
    long oldestSample(long now) {
        return oldestTaken(now) - LEEWAY;
    }
}
