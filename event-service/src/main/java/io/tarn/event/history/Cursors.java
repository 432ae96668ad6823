package io.tarn.event.history;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a pool's history as callers see it. It names the pool, so that it is no good in a later pool of the same name. */
@Rule
final class Cursors {
    private static final String BEGINNING = "0";
    private static final int POOL_CHARACTERS = 8;

    private Cursors() {}

    static String of(String poolId, long position) {
        return prefix(poolId) + position;
    }

    /** Where a watch starts, in a history that is kept from after {@code expired} to {@code last}. */
    static long start(String poolId, String cursor, long expired, long last) {
        if (cursor.isEmpty()) {
            return last;
        }
        if (cursor.equals(BEGINNING)) {
            return expired;
        }
        Matcher own =
                Pattern.compile(Pattern.quote(prefix(poolId)) + "(\\d{1,18})").matcher(cursor);
        if (!own.matches() || Long.parseLong(own.group(1)) > last) {
            throw Refusal.invalid(
                    "cursor",
                    "is not one that this pool's events gave: " + Refusal.quote(cursor)
                            + ". Use 0 for the oldest that is kept.");
        }
        return Long.parseLong(own.group(1));
    }

    private static String prefix(String poolId) {
        return poolId.substring(0, POOL_CHARACTERS) + ".";
    }
}
