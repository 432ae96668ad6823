package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;
import java.util.Locale;

/**
 * The history at one resolution. A row holds one subject's {@link Block}: a cell for each step of one span. Times and
 * lengths, here and throughout the history, are whole seconds, and everything is aligned to the epoch.
 */
@Rule
enum Tier {
    DETAIL(15, 60, 3_600),
    FIVE_MINUTES(300, 3_600, 86_400),
    HOURLY(3_600, 86_400, 30 * 86_400);

    final int step;
    final int span;
    /** What one partition of its table covers. */
    final int partition;

    Tier(int step, int span, int partition) {
        this.step = step;
        this.span = span;
        this.partition = partition;
    }

    int cells() {
        return span / step;
    }

    Tier finer() {
        return values()[ordinal() - 1];
    }

    Tier coarser() {
        return values()[ordinal() + 1];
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
