package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The history at one resolution. A row holds one subject's {@link Block}: a cell for each step of one span. Times and
 * lengths, here and throughout the history, are whole seconds, and everything is aligned to the epoch.
 */
@Rule
enum Tier {
    DETAIL(0, 15, 60, 3_600),
    FIVE_MINUTES(1, 300, 3_600, 86_400),
    HOURLY(2, 3_600, 86_400, 30 * 86_400);

    final int level;
    final int step;
    final int span;
    /** What one partition of its table covers. */
    final int partition;

    Tier(int level, int step, int span, int partition) {
        this.level = level;
        this.step = step;
        this.span = span;
        this.partition = partition;
    }

    static Tier at(int level) {
        return Stream.of(values())
                .filter(tier -> tier.level == level)
                .findFirst()
                .orElseThrow();
    }

    int cells() {
        return span / step;
    }

    Tier finer() {
        return at(level - 1);
    }

    Tier coarser() {
        return at(level + 1);
    }

    String table() {
        return "usage_" + name().toLowerCase(Locale.ROOT);
    }

    static long floor(long time, long length) {
        return Math.floorDiv(time, length) * length;
    }

    static long ceiling(long time, long length) {
        return -floor(-time, length);
    }
}
