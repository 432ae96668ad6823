package io.tarn.cli.usage;

import io.tarn.api.v1.Metric;
import io.tarn.contracts.Quantities;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** How measured values are spelt. */
public enum Measure {
    MILLIS,
    BYTES,
    PERCENT,
    CELSIUS,
    WATTS,
    HOURS;

    /** A metric's name ends in its unit. */
    static Measure of(Metric metric) {
        return valueOf(metric.name().substring(metric.name().lastIndexOf('_') + 1));
    }

    public String show(double value) {
        return switch (this) {
            case MILLIS -> rounded(value / 1000, 2);
            case BYTES -> Quantities.describeBytes(Math.round(value));
            case PERCENT -> rounded(value, 0) + "%";
            case CELSIUS -> rounded(value, 0) + "C";
            case WATTS -> rounded(value, 0) + "W";
            case HOURS -> rounded(value, value < 1 ? 3 : 1);
        };
    }

    /** Empty where the value is not known. */
    public String show(boolean known, double value) {
        return known ? show(value) : "";
    }

    private static String rounded(double value, int decimals) {
        return !Double.isFinite(value)
                ? "?"
                : BigDecimal.valueOf(value)
                        .setScale(decimals, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
