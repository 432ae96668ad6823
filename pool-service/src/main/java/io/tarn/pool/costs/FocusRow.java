package io.tarn.pool.costs;

import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.Optional;

/**
 * What a charge means in the terms of FinOps FOCUS.
 *
 * @param correctedKind for an adjustment, the kind of the charge that it corrects
 * @param purchaseMonth for a refund or its adjustment, the month in which the purchase was billed
 */
@Rule
record FocusRow(
        Charge charge,
        Optional<Charge.Kind> correctedKind,
        Optional<YearMonth> purchaseMonth,
        Tariff tariff,
        String provider) {
    private static final BigDecimal HOUR = BigDecimal.valueOf(3600);
    private static final int QUANTITY_PLACES = 18;

    /** The quantity times the unit price is the amount, to the ledger's eight places. The price is never negative. */
    record Pricing(BigDecimal quantity, String unit, BigDecimal unitPrice) {}

    BigDecimal amount() {
        return new BigDecimal(charge.getAmount());
    }

    YearMonth month() {
        return YearMonth.parse(charge.getMonth());
    }

    /** FOCUS files a refund or a correction with what it undoes. Its own category "Adjustment" is for other things. */
    boolean isUsage() {
        return correctedKind.orElse(charge.getKind()) == Charge.Kind.USAGE;
    }

    /** Whether it changes what an earlier month's bill said, or should have said. */
    boolean isCorrection() {
        Optional<YearMonth> about =
                isUsage() ? Optional.of(tariff.monthOf(Times.fromProto(charge.getPeriodStart()))) : purchaseMonth;
        return about.filter(month()::isAfter).isPresent();
    }

    Pricing pricing() {
        BigDecimal amount = amount();
        BigDecimal seconds = BigDecimal.valueOf(charge.getSeconds());
        if (isUsage() && seconds.signum() != 0 && amount.signum() != -seconds.signum()) {
            BigDecimal hours = seconds.divide(HOUR, QUANTITY_PLACES, RoundingMode.HALF_UP);
            return new Pricing(hours.stripTrailingZeros(), "Hours", hourlyPrice(amount, seconds));
        }
        // A seat for its period; or an adjustment across a change of price, which no one hourly price explains.
        boolean givenBack = amount.signum() < 0 || charge.getKind() == Charge.Kind.REFUND;
        return new Pricing(givenBack ? BigDecimal.ONE.negate() : BigDecimal.ONE, "Units", amount.abs());
    }

    /** The shortest price that gives the amount: the flavor's then, or the mean if that changed within the period. */
    private static BigDecimal hourlyPrice(BigDecimal amount, BigDecimal seconds) {
        for (int places = 0; ; places++) {
            BigDecimal price = amount.multiply(HOUR).divide(seconds, places, RoundingMode.HALF_UP);
            BigDecimal charged = price.multiply(seconds).divide(HOUR, Tariff.USAGE_PLACES, RoundingMode.HALF_UP);
            if (charged.compareTo(amount) == 0 || places == QUANTITY_PLACES) {
                return price;
            }
        }
    }

    String description() {
        String what = switch (charge.getKind()) {
            case USAGE -> "Use of a pay-per-use seat";
            case PURCHASE -> "Purchase of a prepaid seat";
            case REFUND -> "Refund for a prepaid seat";
            default ->
                isUsage()
                        ? "Adjustment to the use of a pay-per-use seat"
                        : "Adjustment to the refund for a prepaid seat";
        };
        return what + " of flavor " + charge.getFlavor() + " in pool " + charge.getPool();
    }
}
