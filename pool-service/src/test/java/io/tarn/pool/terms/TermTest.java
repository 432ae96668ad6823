package io.tarn.pool.terms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.kit.rules.Times;
import java.math.BigDecimal;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TermTest {
    @ParameterizedTest
    @CsvSource({
        "UTC, 2027-01-01T10:30:00Z, 1, 2027-02-01T23:59:59Z",
        "UTC, 2027-03-31T00:00:00Z, 1, 2027-04-30T23:59:59Z",
        "UTC, 2027-01-31T23:59:59Z, 1, 2027-02-28T23:59:59Z",
        "UTC, 2028-01-31T12:00:00Z, 1, 2028-02-29T23:59:59Z",
        "UTC, 2028-02-29T12:00:00Z, 12, 2029-02-28T23:59:59Z",
        "Europe/Berlin, 2027-02-28T23:30:00Z, 1, 2027-04-01T21:59:59Z",
        "America/New_York, 2027-10-07T12:00:00Z, 1, 2027-11-08T04:59:59Z",
        "America/Santiago, 2027-08-04T15:00:00Z, 1, 2027-09-05T03:59:59Z"
    })
    void endsAtTheLastSecondOfItsExpiryDate(String zone, Instant start, int months, Instant lastSecond) {
        assertThat(Times.fromProto(Term.expireTime(
                        Term.from(start, months, Tariffs.in(zone, "USD")).end())))
                .isEqualTo(lastSecond);
    }

    @Test
    void aRenewalCountsFromTheOldExpiry() {
        Term term = Term.from(Instant.parse("2027-12-29T09:00:00Z"), 1, Tariffs.UTC);
        assertThat(term.renewed(1, Tariffs.UTC).end()).isEqualTo("2028-03-01T00:00:00Z");
    }

    @Test
    void aSeatThatJoinsPaysForTheHoursLeft() {
        Term term = Term.from(Instant.parse("2027-01-01T10:30:00Z"), 1, Tariffs.UTC);
        BigDecimal price = new BigDecimal("1000");
        assertThat(term.payments(price, term.start(), Tariffs.UTC))
                .map(payment -> payment.paid().toString())
                .containsExactly("1000.00");
        assertThat(term.renewed(12, Tariffs.UTC).payments(price, Instant.parse("2027-01-15T18:40:00Z"), Tariffs.UTC))
                .map(payment -> payment.paid().toString())
                .containsExactly("546.17", "12000.00");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 13, 18, 48})
    void isMonthsOrWholeYears(int months) {
        assertThatThrownBy(() -> Term.checkedMonths("months", months)).hasMessageContaining("1 to 11");
    }

    @Test
    void afterAnOutageEveryStageIsDueButNoWarningOfWhatHasHappened() {
        Instant end = Instant.parse("2027-02-02T00:00:00Z");
        assertThat(Milestone.BEGUN.due(end, Instant.parse("2027-01-25T23:59:59Z"), Tariffs.UTC))
                .isEmpty();
        assertThat(Milestone.BEGUN.due(end, Instant.parse("2027-01-26T00:00:00Z"), Tariffs.UTC))
                .containsExactly(Milestone.WEEK_LEFT);
        assertThat(Milestone.BEGUN.due(end, Instant.parse("2027-03-04T00:00:00Z"), Tariffs.UTC))
                .containsExactly(Milestone.EXPIRED, Milestone.FROZEN, Milestone.RELEASED);
    }

    @Test
    void graceIsCountedInTheZonesOwnDays() {
        assertThat(Milestone.FROZEN.time(Instant.parse("2027-03-19T23:00:00Z"), Tariffs.in("Europe/Berlin", "EUR")))
                .isEqualTo("2027-04-03T22:00:00Z");
    }
}
