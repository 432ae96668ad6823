package io.tarn.pool.terms;
import java.time.LocalDate;
import io.tarn.contracts.Refusal;
import io.tarn.pool.money.Tariff;
import io.tarn.kit.rules.Times;
import java.math.BigDecimal;
import java.time.Instant;
import com.google.protobuf.Timestamp;
import io.tarn.kit.rules.Rule;

/**
 * The time that a pool's prepaid seats are paid for, renewals included.
 *
 * @param end the midnight that follows the expiry date
 */
@Rule
public record Term(Instant start, Instant end, int months) {
    public static int checkedMonths(String field, int months) {
        if (months < 1 || (months > 12 && months != 24 && months != 36)) {
            throw Refusal.invalid(field, "must be 1 to 11, or 12, 24 or 36 for whole years, not " + months + ".");
        }
        return months;
    }

    public static Term from(Instant start, int months, Tariff tariff) {
        return new Term(start, endAfter(LocalDate.ofInstant(start, tariff.zone()), months, tariff), months);
    }

    /** Counts from the old expiry, whenever it is asked for. */
    public Term renewed(int more, Tariff tariff) {
        return new Term(start, endAfter(expiryDate(end, tariff), more, tariff), months + more);
    }

    /** What a seat that joins now pays: the whole term's price, for the share of its hours that is left. */
    public BigDecimal proRata(BigDecimal monthlyPrice, Instant now, Tariff tariff) {
        return tariff.share(
                monthlyPrice.multiply(BigDecimal.valueOf(months)),
                tariff.hoursBetween(now, end),
                tariff.hoursBetween(start, end));
    }

    public static LocalDate expiryDate(Instant end, Tariff tariff) {
        return LocalDate.ofInstant(end.minusSeconds(1), tariff.zone());
    }

    /** The last second before an end, as the API gives it. */
    public static Timestamp expireTime(Instant end) {
        return Times.toProto(end.minusSeconds(1));
    }

    private static Instant endAfter(LocalDate from, int months, Tariff tariff) {
        return from.plusMonths(months).plusDays(1).atStartOfDay(tariff.zone()).toInstant();
    }
}