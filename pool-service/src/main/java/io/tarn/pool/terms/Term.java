package io.tarn.pool.terms;

import com.google.protobuf.Timestamp;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The time that a pool's prepaid seats are paid for, renewals included.
 *
 * @param periods the first, and each renewal
 */
@Rule
public record Term(Instant start, List<Period> periods) {
    /** It ends at the midnight that follows its expiry date. */
    public record Period(Instant end, int months) {}

    public Instant end() {
        return periods.get(periods.size() - 1).end();
    }

    public static int checkedMonths(String field, int months) {
        if (months < 1 || (months > 12 && months != 24 && months != 36)) {
            throw Refusal.invalid(field, "must be 1 to 11, or 12, 24 or 36 for whole years, not " + months + ".");
        }
        return months;
    }

    public static Term from(Instant start, int months, Tariff tariff) {
        return new Term(
                start,
                List.of(new Period(endAfter(LocalDate.ofInstant(start, tariff.zone()), months, tariff), months)));
    }

    /** Counts from the old expiry, whenever it is asked for. */
    public Term renewed(int more, Tariff tariff) {
        Period renewal = new Period(endAfter(expiryDate(end(), tariff), more, tariff), more);
        return new Term(
                start, Stream.concat(periods.stream(), Stream.of(renewal)).toList());
    }

    /** What a seat pays from a time on: each period's price, for the share of its hours that is left. */
    public List<Payment> payments(BigDecimal monthlyPrice, Instant from, Tariff tariff) {
        List<Payment> payments = new ArrayList<>();
        Instant begins = start;
        for (Period period : periods) {
            if (from.isBefore(period.end())) {
                Instant joins = Collections.max(List.of(begins, from));
                BigDecimal price = tariff.share(
                        monthlyPrice.multiply(BigDecimal.valueOf(period.months())),
                        tariff.hoursBetween(joins, period.end()),
                        tariff.hoursBetween(begins, period.end()));
                payments.add(new Payment(price, joins, period.end()));
            }
            begins = period.end();
        }
        return payments;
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
