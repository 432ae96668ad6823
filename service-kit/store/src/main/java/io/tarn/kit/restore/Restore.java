package io.tarn.kit.restore;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * A return to a backup. The installation that was backed up may have gone on, and nothing here knows how far. So what must
 * not be given out twice is made from the time of the restore.
 */
public record Restore(Instant time) {
    public Restore {
        time = time.truncatedTo(ChronoUnit.MILLIS);
    }

    public static Uni<Optional<Restore>> latest(Transaction transaction) {
        return transaction
                .select("select time from restore order by time desc limit 1")
                .map(rows -> rows.stream().findFirst().map(row -> new Restore(((OffsetDateTime) row[0]).toInstant())));
    }

    /**
     * Microseconds since 1970: above any counter that began at 0 or at an earlier restore, since none counts a million a
     * second. It is below 2^53, so that a double holds it.
     */
    public long firstNumber() {
        return time.toEpochMilli() * 1_000;
    }

    /** Lowercase letters and digits that no other restore has. */
    public String mark() {
        return Long.toString(time.toEpochMilli(), Character.MAX_RADIX);
    }
}
