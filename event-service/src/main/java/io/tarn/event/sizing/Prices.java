package io.tarn.event.sizing;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.Money;
import io.tarn.kit.rules.Rule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Currency;
import java.util.Optional;

/** Estimates from list prices. Nothing here is charged, so the arithmetic need not be exact. */
@Rule
final class Prices {
    private static final double HOURS_A_MONTH = 730;

    private Prices() {}

    /** Of a whole node. */
    static Optional<Double> hourly(Flavor flavor) {
        if (flavor.hasHourlyPrice()) {
            return Optional.of(Double.parseDouble(flavor.getHourlyPrice()));
        }
        return flavor.hasMonthlyPrice()
                ? Optional.of(Double.parseDouble(flavor.getMonthlyPrice()) / HOURS_A_MONTH)
                : Optional.empty();
    }

    /** The part of a node that a request takes: that of the resource of which it takes the most. */
    static double part(Held request, Held capacity) {
        return Math.max(
                part(request.getCpuMillis(), capacity.getCpuMillis()),
                Math.max(
                        part(request.getMemoryBytes(), capacity.getMemoryBytes()),
                        part(request.getAcceleratorMillis(), capacity.getAcceleratorMillis())));
    }

    private static double part(long request, long capacity) {
        return capacity > 0 ? (double) request / capacity : 0;
    }

    static Money money(double amount, String currency) {
        int digits = Math.max(0, Currency.getInstance(currency).getDefaultFractionDigits());
        return Money.newBuilder()
                .setAmount(BigDecimal.valueOf(amount)
                        .setScale(digits, RoundingMode.HALF_UP)
                        .toPlainString())
                .setCurrency(currency)
                .build();
    }
}
