package io.tarn.pool.money;

import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;

final class BillingSettings {
    @Produces
    @Singleton
    @Startup
    Tariff tariff(
            @ConfigProperty(name = "tarn.billing.currency", defaultValue = "USD") String code,
            @ConfigProperty(name = "tarn.billing.zone", defaultValue = "UTC") ZoneId zone,
            @ConfigProperty(name = "tarn.billing.grace-days", defaultValue = "15") int graceDays,
            @ConfigProperty(name = "tarn.billing.retention-days", defaultValue = "15") int retentionDays,
            @ConfigProperty(name = "tarn.billing.fee-one-year", defaultValue = "10") List<BigDecimal> oneYear,
            @ConfigProperty(name = "tarn.billing.fee-two-years", defaultValue = "15,10") List<BigDecimal> twoYears,
            @ConfigProperty(name = "tarn.billing.fee-three-years", defaultValue = "15,10,5")
                    List<BigDecimal> threeYears) {
        Currency currency = Currency.getAvailableCurrencies().stream()
                .filter(known ->
                        known.getCurrencyCode().equalsIgnoreCase(code) && known.getDefaultFractionDigits() >= 0)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "TARN_BILLING_CURRENCY must be an ISO 4217 code such as EUR, not '" + code + "'."));
        if (graceDays < 0 || retentionDays < 0) {
            throw new IllegalArgumentException("TARN_BILLING_GRACE_DAYS and _RETENTION_DAYS must not be negative.");
        }
        List<List<BigDecimal>> fees = List.of(oneYear, twoYears, threeYears);
        for (int years = 1; years <= fees.size(); years++) {
            List<BigDecimal> fee = fees.get(years - 1);
            if (fee.size() != years
                    || fee.stream().anyMatch(percent -> percent.signum() < 0 || percent.doubleValue() > 100)) {
                throw new IllegalArgumentException(
                        "TARN_BILLING_FEE_... must give a percentage from 0 to 100 for each of a"
                                + " term's years, separated by commas; " + fee + " is not " + years + " of them.");
            }
        }
        return new Tariff(currency, zone, graceDays, retentionDays, fees);
    }
}
