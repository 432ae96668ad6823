package io.tarn.node.health;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A node flaps when {@code count} of its faults have begun within one {@code window}. */
@Rule
public record Flapping(int count, Duration window) {
    /** The beginnings that still matter, once another fault has begun. */
    public List<Instant> after(List<Instant> starts, Instant now) {
        return Stream.concat(starts.stream().filter(start -> start.isAfter(now.minus(window))), Stream.of(now))
                .toList();
    }

    public boolean isShownBy(List<Instant> starts) {
        return starts.size() >= count;
    }
}
