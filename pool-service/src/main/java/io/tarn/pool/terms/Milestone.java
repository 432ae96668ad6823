package io.tarn.pool.terms;

import io.tarn.kit.rules.Rule;
import io.tarn.pool.money.Tariff;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** What befalls a term that is not renewed, in order. Each comes at a midnight of the billing zone. */
@Rule
public enum Milestone {
    BEGUN,
    /** Also when it renews itself. */
    WEEK_LEFT,
    DAY_LEFT,
    EXPIRED,
    FROZEN,
    RELEASE_NEAR,
    RELEASED;

    public Instant time(Instant end, Tariff tariff) {
        int days = switch (this) {
            case BEGUN -> throw new IllegalStateException("A term's beginning does not follow from its end");
            case WEEK_LEFT -> -7;
            case DAY_LEFT -> -1;
            case EXPIRED -> 0;
            case FROZEN -> tariff.graceDays();
            case RELEASE_NEAR -> tariff.graceDays() + Math.max(0, tariff.retentionDays() - 1);
            case RELEASED -> tariff.graceDays() + tariff.retentionDays();
        };
        return Term.expiryDate(end, tariff)
                .plusDays(1L + days)
                .atStartOfDay(tariff.zone())
                .toInstant();
    }

    /** Those after this one. */
    public List<Milestone> ahead() {
        return Arrays.stream(values())
                .filter(other -> other.compareTo(this) > 0)
                .toList();
    }

    /** Those after this one whose time has come, less the warnings of what has already happened. */
    public List<Milestone> due(Instant end, Instant now, Tariff tariff) {
        List<Milestone> reached = ahead().stream()
                .filter(next -> !next.time(end, tariff).isAfter(now))
                .toList();
        return reached.stream()
                .filter(each -> !each.isWarning() || each == reached.get(reached.size() - 1))
                .toList();
    }

    private boolean isWarning() {
        return this == WEEK_LEFT || this == DAY_LEFT || this == RELEASE_NEAR;
    }
}
