package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Quote;
import io.tarn.kit.access.Caller;
import io.tarn.pool.money.Tariff;
import io.tarn.pool.seats.Renters;
import io.tarn.pool.terms.Term;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/**
 * A change to what a project rents, made in memory to a locked pool. Saving the pool carries it out; otherwise it was a
 * quote. So a quote is never another sum than the change itself.
 *
 * @param lines what is paid at once
 * @param kinds of the seats that it opens, closes or pays for
 */
record Offer(LockedPool pool, List<Quote.Line> lines, Set<Billing.Mode> kinds, Pool.Leaving leaving) {
    Offer(LockedPool pool, List<Quote.Line> lines, Set<Billing.Mode> kinds) {
        this(pool, lines, kinds, Pool.Leaving.getDefaultInstance());
    }

    static BigDecimal total(List<Quote.Line> lines) {
        return lines.stream()
                .map(line -> new BigDecimal(line.getEach().getAmount()).multiply(BigDecimal.valueOf(line.getCount())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    Uni<Pool> accept(Caller caller) {
        requireRoles(caller);
        return pool.save();
    }

    Pool validate(Caller caller) {
        requireRoles(caller);
        return pool.asFound().toBuilder().setLeaving(leaving).build();
    }

    private void requireRoles(Caller caller) {
        kinds.forEach(kind -> Renters.requireRole(caller, pool.row.project, kind));
    }

    Quote quote() {
        Tariff tariff = pool.account.tariff();
        BigDecimal hourly = pool.openSeats(Billing.Mode.PAY_PER_USE).stream()
                .map(seat -> pool.flavor(seat.flavor))
                .filter(Flavor::hasHourlyPrice)
                .map(flavor -> new BigDecimal(flavor.getHourlyPrice()))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        Quote.Builder quote = Quote.newBuilder()
                .setDueNow(tariff.money(total(lines)))
                .setHourly(tariff.money(hourly))
                .addAllLines(lines);
        pool.row.term().ifPresent(term -> quote.setExpireTime(Term.expireTime(term.end())));
        return quote.build();
    }
}
