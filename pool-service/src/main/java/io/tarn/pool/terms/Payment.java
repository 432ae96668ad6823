package io.tarn.pool.terms;
import java.util.List;
import java.math.BigDecimal;
import java.time.Instant;
import io.tarn.pool.money.Tariff;
import io.tarn.kit.rules.Rule;

/** What one seat paid for one period. */
@Rule
public record Payment(BigDecimal paid, Instant start, Instant end) {
    /** Paid, less what was consumed, less the fee; at least nothing. */
    public BigDecimal refund(Instant leaving, boolean seatWasFilled, Tariff tariff) {
        if (!seatWasFilled || leaving.isBefore(start)) {
            return paid;
        }
        BigDecimal consumed = tariff.share(paid, tariff.hoursBetween(start, leaving), tariff.hoursBetween(start, end));
        BigDecimal fee = tariff.share(paid.multiply(feePercent(leaving, tariff)), 1, 100);
        return paid.subtract(consumed).subtract(fee).max(BigDecimal.ZERO);
    }

    private BigDecimal feePercent(Instant leaving, Tariff tariff) {
        List<List<BigDecimal>> fees = tariff.feePercents();
        List<BigDecimal> byYear = fees.get(Math.min(yearOf(end.minusSeconds(1), tariff), fees.size() - 1));
        return byYear.get(Math.min(yearOf(leaving, tariff), byYear.size() - 1));
    }

    /** From 0. A year of use ends where a one-year term would. */
    private int yearOf(Instant time, Tariff tariff) {
        int year = 0;
        while (!time.isBefore(Term.from(start, 12 * (year + 1), tariff).end())) {
            year++;
        }
        return year;
    }
}