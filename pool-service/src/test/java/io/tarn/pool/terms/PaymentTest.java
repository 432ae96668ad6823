package io.tarn.pool.terms;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaymentTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "344 of 758 hours, UTC, USD, 1000.00, 2027-01-01T10:30:00Z, 1, 2027-01-15T18:40:00Z, 446.17",
        "in its first hour, UTC, USD, 1000.00, 2027-01-01T10:30:00Z, 1, 2027-01-01T10:59:59Z, 900.00",
        "never below nothing, UTC, USD, 1000.00, 2027-01-01T10:30:00Z, 1, 2027-02-01T12:00:00Z, 0",
        "not yet begun, UTC, USD, 1000.00, 2027-02-02T00:00:00Z, 1, 2027-02-01T23:59:59Z, 1000.00",
        "a currency with no cents, UTC, JPY, 1000, 2027-01-01T10:30:00Z, 1, 2027-01-15T18:40:00Z, 446",
        "240 of 720 hours with a 29 February, UTC, USD, 720.00, 2028-02-01T00:00:00Z, 1, 2028-02-11T00:00:00Z, 408.00",
        "239 of 767 hours with a short day, Europe/Berlin, EUR, 767.00, 2027-03-19T23:00:00Z, 1, 2027-03-29T22:00:00Z, 451.30",
        "hours of a zone that is half of one off, Asia/Kolkata, INR, 768.00, 2026-12-31T18:40:00Z, 1, 2026-12-31T19:20:00Z, 691.20",
        "first of two years, UTC, USD, 17568.00, 2027-01-01T00:00:00Z, 24, 2027-01-02T00:00:00Z, 14908.80",
        "second of two years, UTC, USD, 17568.00, 2027-01-01T00:00:00Z, 24, 2028-01-02T00:00:00Z, 7027.20",
        "third of three years, UTC, USD, 26328.00, 2027-01-01T00:00:00Z, 36, 2029-01-02T00:00:00Z, 7443.60"
    })
    void refunds(
            String name,
            String zone,
            String currency,
            BigDecimal paid,
            Instant start,
            int months,
            Instant leaving,
            BigDecimal refund) {
        Tariff tariff = Tariffs.in(zone, currency);
        Payment payment =
                new Payment(paid, start, Term.from(start, months, tariff).end());
        assertThat(payment.refund(leaving, true, tariff)).isEqualByComparingTo(refund);
        assertThat(payment.refund(leaving, false, tariff)).isEqualTo(paid);
    }

    @Test
    void aRenewalsSecondYearBeginsAYearAfterIt() {
        Payment renewal = new Payment(
                new BigDecimal("17544.00"),
                Instant.parse("2027-02-02T00:00:00Z"),
                Instant.parse("2029-02-02T00:00:00Z"));
        assertThat(renewal.refund(Instant.parse("2028-02-01T23:00:00Z"), true, Tariffs.UTC))
                .isEqualTo("6153.40");
        assertThat(renewal.refund(Instant.parse("2028-02-02T00:00:00Z"), true, Tariffs.UTC))
                .isEqualTo("7029.60");
    }

    @Test
    void leavingLaterNeverBringsMoreBackWithinAYearOfUse() {
        Random random = new Random(3);
        for (int round = 0; round < 2_000; round++) {
            Tariff tariff = Tariffs.in(random.nextBoolean() ? "Australia/Lord_Howe" : "America/New_York", "USD");
            Instant start = Instant.parse("2027-01-01T00:00:00Z").plusSeconds(random.nextInt(70_000_000));
            Payment payment = new Payment(
                    BigDecimal.valueOf(random.nextInt(10_000_000), 2),
                    start,
                    Term.from(start, 1 + random.nextInt(12), tariff).end());
            Instant leaving = start.plusSeconds(
                    random.nextLong(Duration.between(start, payment.end()).toSeconds()));
            assertThat(payment.refund(leaving.plusSeconds(random.nextInt(100_000)), true, tariff))
                    .isBetween(BigDecimal.ZERO, payment.refund(leaving, true, tariff));
        }
    }
}
