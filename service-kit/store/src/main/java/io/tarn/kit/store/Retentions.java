package io.tarn.kit.store;

import io.quarkus.runtime.configuration.DurationConverter;
import io.tarn.contracts.Refusal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import javax.sql.DataSource;

/** How long something is kept, and from when. */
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

    /** When a database that already held data was given a retention: nothing counts as older than that. Blocks. */
    public static Instant start(DataSource database) {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select time from retention_start")) {
            return row.next() ? row.getObject(1, OffsetDateTime.class).toInstant() : Instant.MIN;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static IllegalArgumentException unusable(String setting, String text) {
        return new IllegalArgumentException(
                setting + " must be from 1d to 36500d, or forever, not " + Refusal.quote(text) + ".");
    }
}
