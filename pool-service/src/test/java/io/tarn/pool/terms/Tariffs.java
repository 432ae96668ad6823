package io.tarn.pool.terms;

import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;

/** The default terms of business, in any zone. */
public final class Tariffs {
    public static final Tariff UTC = in("UTC", "USD");

    private Tariffs() {}

    public static Tariff in(String zone, String currency) {
        BigDecimal fifteen = BigDecimal.valueOf(15);
        return new Tariff(
                Currency.getInstance(currency),
                ZoneId.of(zone),
                15,
                15,
                List.of(
                        List.of(BigDecimal.TEN),
                        List.of(fifteen, BigDecimal.TEN),
                        List.of(fifteen, BigDecimal.TEN, BigDecimal.valueOf(5))));
    }
}
