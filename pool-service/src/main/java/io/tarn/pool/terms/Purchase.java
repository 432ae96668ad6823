package io.tarn.pool.terms;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Order;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * An order that is yet to be placed.
 *
 * @param term the pool's, once it is placed
 * @param start of the period that is paid for, which ends with the term
 * @param months 0 where it is pro rata
 */
@Rule
public record Purchase(Order.Type type, Term term, Instant start, int months) {
    public static Purchase ofNewPool(Billing billing, boolean mayBackdate, Instant now, Tariff tariff) {
        int months = Term.checkedMonths("billing.months", billing.getMonths());
        if (!billing.hasStartTime()) {
            return ofNewTerm(Order.Type.NEW_POOL, now, months, tariff);
        }
        if (!mayBackdate) {
            throw new Refusal(Reason.PERMISSION_DENIED, "Only a platform-admin may give billing.startTime.");
        }
        if (!com.google.protobuf.util.Timestamps.isValid(billing.getStartTime())
                || Times.fromProto(billing.getStartTime()).isAfter(now)) {
            throw Refusal.invalid("billing.startTime", "must be in the past.");
        }
        Purchase contract = ofNewTerm(Order.Type.NEW_POOL, Times.fromProto(billing.getStartTime()), months, tariff);
        Instant release = Milestone.RELEASED.time(contract.term.end(), tariff);
        if (!release.isAfter(now)) {
            throw Refusal.invalid(
                    "billing.startTime", "is so long ago that the seats would have been released at " + release + ".");
        }
        return contract;
    }

    public static Purchase ofNewTerm(Order.Type type, Instant start, int months, Tariff tariff) {
        Term term = Term.from(start.truncatedTo(ChronoUnit.SECONDS), months, tariff);
        return new Purchase(type, term, term.start(), months);
    }

    public static Purchase ofRenewal(Term term, int months, Tariff tariff) {
        return new Purchase(Order.Type.RENEWAL, term.renewed(months, tariff), term.end(), months);
    }

    public static Decision<Purchase> joining(Order.Type type, Term term, Instant now) {
        return now.isBefore(term.end())
                ? Decision.accept(new Purchase(type, term, now.truncatedTo(ChronoUnit.SECONDS), 0))
                : Decision.refuse(new Refusal(
                        Reason.TERM_EXPIRED,
                        "The pool's term has expired, so no seat can join it. Renew the pool first."));
    }

    /** What one seat pays. A flavor with no monthly price, which only a platform-admin can rent, costs nothing. */
    public List<Payment> payments(Flavor flavor, Tariff tariff) {
        BigDecimal monthly = flavor.hasMonthlyPrice() ? new BigDecimal(flavor.getMonthlyPrice()) : BigDecimal.ZERO;
        return term.payments(monthly, start, tariff);
    }
}
