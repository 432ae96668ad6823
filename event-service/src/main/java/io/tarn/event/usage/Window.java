package io.tarn.event.usage;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** The periods that answer a query. */
@Rule
record Window(long start, long period, int points) {
    static final int MOST_POINTS = 1_440;
    private static final long DAY = 86_400;
    private static final List<Integer> USUAL =
            List.of(15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200);

    /**
     * The range is widened to whole periods. Where only that makes one too many, the oldest is left out, so that the last
     * day by the minute can be had at any second.
     */
    static Decision<Window> of(long start, long end, OptionalLong asked, Retention retention, long now) {
        if (start >= end) {
            return Decision.refuse(Refusal.invalid("startTime", "must be at least a second before endTime."));
        }
        long least = Math.max(Tier.ceiling(end - start, MOST_POINTS) / MOST_POINTS, 1);
        long shortest = LongStream.concat(
                        USUAL.stream().mapToLong(Integer::longValue), LongStream.of(Tier.ceiling(least, DAY)))
                .filter(period -> period >= least && isKept(period, start, retention, now))
                .findFirst()
                .orElseThrow();
        long period = asked.orElse(shortest);
        if (period <= 0 || period % Tier.DETAIL.step != 0) {
            return refuse("must be a multiple of 15s", shortest);
        }
        if (period < least) {
            return refuse("gives more than 1,440 points in this range", shortest);
        }
        if (!isKept(period, start, retention, now)) {
            return refuse("is no longer kept for startTime", shortest);
        }
        long last = Tier.ceiling(end, period);
        long first = Math.max(Tier.floor(start, period), last - MOST_POINTS * period);
        return Decision.accept(new Window(first, period, (int) ((last - first) / period)));
    }

    long end() {
        return start + points * period;
    }

    Tier tier() {
        return tierFor(period);
    }

    private static Tier tierFor(long period) {
        if (period % Tier.HOURLY.step == 0) {
            return Tier.HOURLY;
        }
        return period % Tier.FIVE_MINUTES.step == 0 ? Tier.FIVE_MINUTES : Tier.DETAIL;
    }

    /** Nothing is kept for longer than hours are, so those always do. */
    private static boolean isKept(long period, long start, Retention retention, long now) {
        return tierFor(period) == Tier.HOURLY || start >= retention.oldest(tierFor(period), now);
    }

    private static Decision<Window> refuse(String problem, long wouldDo) {
        return Decision.refuse(Refusal.invalid("period", problem + ". " + wouldDo + "s would do.")
                .with("period", wouldDo + "s"));
    }
}
