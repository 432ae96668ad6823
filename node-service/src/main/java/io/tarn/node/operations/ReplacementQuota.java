package io.tarn.node.operations;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.util.Optional;

/** How many of a pool's nodes may be replaced in any 24 hours, and at once: shares rounded down, but at least 1. */
@Rule
record ReplacementQuota(int dailyPercent, int concurrentPercent) {
    static final Duration DAY = Duration.ofHours(24);

    /** A replacement that failed or was cancelled changed nothing, and is in neither count. */
    record Use(int nodes, int running, int doneToday) {}

    int daily(int nodes) {
        return Math.max(1, nodes * dailyPercent / 100);
    }

    int concurrent(int nodes) {
        return Math.max(1, nodes * concurrentPercent / 100);
    }

    /** Where both limits are passed, it names the daily one only if that would still be passed were the running ones to fail. */
    Optional<Refusal> check(Use use, int asked) {
        int daily = daily(use.nodes());
        int concurrent = concurrent(use.nodes());
        if (use.doneToday() + asked <= daily && use.running() + asked > concurrent) {
            return Optional.of(refusal(
                    Reason.REPLACE_CONCURRENT_LIMIT,
                    "at once",
                    concurrent,
                    use.running(),
                    asked,
                    use,
                    "Ask for fewer, or wait for one to end."));
        }
        int used = use.doneToday() + use.running();
        return used + asked > daily
                ? Optional.of(refusal(
                        Reason.REPLACE_DAILY_LIMIT,
                        "in any 24 hours",
                        daily,
                        used,
                        asked,
                        use,
                        "Ask for fewer, or try again later."))
                : Optional.empty();
    }

    private static Refusal refusal(Reason reason, String when, int limit, int used, int asked, Use use, String advice) {
        return new Refusal(
                        reason,
                        "Of this pool's %d nodes, %d may be replaced %s, and this would make it %d. %s"
                                .formatted(use.nodes(), limit, when, used + asked, advice))
                .with("limit", limit)
                .with("used", used)
                .with("asked", asked);
    }
}
