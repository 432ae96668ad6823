package io.tarn.pool.money;

import io.tarn.api.v1.Money;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The installation's terms of business, and the arithmetic of money and the calendar that follows from them.
 *
 * @param feePercents for terms of up to one, two and three years, the fee for leaving in each year of use
 */
@Rule
public record Tariff(
        Currency currency, ZoneId zone, int graceDays, int retentionDays, List<List<BigDecimal>> feePercents) {
    public static final int USAGE_PLACES = 8;
    private static final Pattern MONTH = Pattern.compile("\\d{4}-(0[1-9]|1[0-2])");

    public static YearMonth parseMonth(String field, String text) {
        if (!MONTH.matcher(text).matches()) {
            throw Refusal.invalid(field, "must be a month such as 2027-01, not " + Refusal.quote(text) + ".");
        }
        return YearMonth.parse(text);
    }

    /** A share of an amount, rounded half up to the currency's minor unit. */
    public BigDecimal share(BigDecimal amount, long part, long whole) {
        return amount.multiply(BigDecimal.valueOf(part))
                .divide(BigDecimal.valueOf(whole), currency.getDefaultFractionDigits(), RoundingMode.HALF_UP);
    }

    /** Exact, with the currency's places and as many more as it needs. */
    public Money money(BigDecimal amount) {
        BigDecimal shortest = amount.stripTrailingZeros();
        return Money.newBuilder()
                .setAmount(shortest.setScale(Math.max(currency.getDefaultFractionDigits(), shortest.scale()))
                        .toPlainString())
                .setCurrency(currency.getCurrencyCode())
                .build();
    }

    /** The start of the clock hour, by standard time, so that hours never overlap where summer time is half of one. */
    public Instant hourOf(Instant time) {
        return time.atOffset(zone.getRules().getStandardOffset(time))
                .truncatedTo(ChronoUnit.HOURS)
                .toInstant();
    }

    public YearMonth monthOf(Instant time) {
        return YearMonth.from(time.atZone(zone));
    }

    public Instant startOf(YearMonth month) {
        return month.atDay(1).atStartOfDay(zone).toInstant();
    }

    /** With both times cut down to the clock hour. */
    public long hoursBetween(Instant from, Instant to) {
        return Duration.between(hourOf(from), hourOf(to)).toHours();
    }

    /** The start of the next clock hour. */
    public Instant hourAfter(Instant time) {
        return hourOf(time).plus(Duration.ofHours(1));
    }
}
