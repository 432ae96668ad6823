package io.tarn.cli.demo;

import io.tarn.api.v1.Pool;
import java.util.List;

/** What to try on the fleet as it is now, which a newcomer or time may have changed. */
final class Suggestions {
    private Suggestions() {}

    /** A line for each of the main project's pools. */
    static List<String> of(Present present) {
        return Fleet.POOLS.stream()
                .filter(pool -> pool.project().equals(Fleet.MAIN_PROJECT))
                .flatMap(pool -> present.find(pool).stream())
                .map(pool -> "%-14s  %s".formatted(pool.getName(), of(pool)))
                .toList();
    }

    private static String of(Pool pool) {
        if (pool.getState() == Pool.State.DELETING) {
            return "is being deleted: repeat this command once it has gone";
        }
        return switch (pool.getRemovalVerb()) {
            case UNSUBSCRIBE -> "is prepaid: Unsubscribe from an idle node, and see the refund";
            case RELEASE -> "has expired: Release an idle node";
            default ->
                "is pay-per-use: Delete an idle node, reset another"
                        + (pool.getNodeCounts().getAbnormal() > 0 ? ", and replace the red one" : "");
        };
    }
}
