package io.tarn.event.history;

import static java.util.Comparator.comparing;

import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far one watch has read in each of a project's pools. For one thread at a time. */
@Rule
final class Bookmarks {
    private final Map<String, Long> byPoolId = new HashMap<>();
    private String lastRead = "";

    /** Where a pool's history ends for now. */
    record End(String poolId, String pool, long cursor) {}

    /** A pool that is not among these is read from its beginning. */
    Bookmarks(List<End> start) {
        start.forEach(end -> byPoolId.put(end.poolId(), end.cursor()));
    }

    long in(String poolId) {
        return byPoolId.getOrDefault(poolId, 0L);
    }

    /** A pool with unread events. They take turns, so that a busy one holds up no other. */
    Optional<End> next(List<End> ends) {
        return ends.stream()
                .filter(end -> end.cursor() > in(end.poolId()))
                .min(comparing((End end) -> end.poolId().compareTo(lastRead) <= 0)
                        .thenComparing(End::poolId));
    }

    void move(String poolId, long cursor) {
        byPoolId.put(poolId, cursor);
        lastRead = poolId;
    }
}
