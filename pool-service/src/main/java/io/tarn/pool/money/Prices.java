package io.tarn.pool.money;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Prices as the API spells them. */
@Rule
public final class Prices {
    private static final Pattern AMOUNT = Pattern.compile("\\d{1,12}(\\.\\d{1,8})?");

    private Prices() {}

    public static BigDecimal parse(String field, String text) {
        if (!AMOUNT.matcher(text).matches()) {
            throw Refusal.invalid(
                    field,
                    "must be an amount such as 2.50, with at most eight decimal places, not " + Refusal.quote(text)
                            + ".");
        }
        return new BigDecimal(text);
    }

    /** With at least two decimal places, and no more than it needs. */
    public static String format(BigDecimal price) {
        BigDecimal shortest = price.stripTrailingZeros();
        return shortest.setScale(Math.max(2, shortest.scale())).toPlainString();
    }
}
