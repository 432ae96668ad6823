package io.tarn.pool.terms;

import io.tarn.kit.rules.Rule;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;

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

    /** Years of use are counted back from the expiry date, which suits a renewal as well as a first term. */
    private BigDecimal feePercent(Instant leaving, Tariff tariff) {
        int years = 1;
        while (years < tariff.feePercents().size()
                && end.isAfter(Term.from(start, 12 * years, tariff).end())) {
            years++;
        }
        LocalDate day = LocalDate.ofInstant(leaving, tariff.zone());
        int year = years;
        while (year > 1 && !day.isAfter(Term.expiryDate(end, tariff).minusYears(years - year + 1L))) {
            year--;
        }
        return tariff.feePercents().get(years - 1).get(year - 1);
    }
}
