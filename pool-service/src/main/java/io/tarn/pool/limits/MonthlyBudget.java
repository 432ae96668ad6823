package io.tarn.pool.limits;

import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.pool.money.Prices;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** What a project means to spend in a month. */
@Rule
public record MonthlyBudget(BigDecimal limit, List<Integer> thresholdPercents, boolean refuses) {
    private static final int MOST_THRESHOLDS = 10;
    private static final int HIGHEST_PERCENT = 1_000;

    static Optional<MonthlyBudget> of(SetBudgetRequest request) {
        List<Integer> percents = request.getThresholdPercentsList();
        if (request.getAmount().isEmpty()) {
            if (!percents.isEmpty() || request.getRefuseOverLimit()) {
                throw Refusal.invalid(
                        "amount", "is needed for a budget. To remove the budget, give nothing else either.");
            }
            return Optional.empty();
        }
        if (percents.size() > MOST_THRESHOLDS) {
            throw Refusal.overLimit("thresholds a budget", MOST_THRESHOLDS);
        }
        if (percents.stream().anyMatch(percent -> percent < 1 || percent > HIGHEST_PERCENT)) {
            throw Refusal.invalid("thresholdPercents", "must be from 1 to " + HIGHEST_PERCENT + ".");
        }
        return Optional.of(new MonthlyBudget(
                Prices.parse("amount", request.getAmount()),
                percents.isEmpty() ? List.of(50, 80, 100) : List.copyOf(new TreeSet<>(percents)),
                request.getRefuseOverLimit()));
    }

    /** The thresholds that the month's spending has reached, above the one last warned of. */
    public List<Integer> reached(BigDecimal spent, int warnedPercent) {
        return thresholdPercents.stream()
                .filter(percent -> percent > warnedPercent
                        && spent.signum() > 0
                        && spent.movePointRight(2).compareTo(limit.multiply(BigDecimal.valueOf(percent))) >= 0)
                .toList();
    }

    /** Whether new seats that cost this much at once are refused. */
    public boolean bars(BigDecimal spent, BigDecimal dueNow) {
        return refuses && (spent.compareTo(limit) >= 0 || spent.add(dueNow).compareTo(limit) > 0);
    }
}
