package io.tarn.pool.pools;

import static java.util.Objects.requireNonNull;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Pool;
import io.tarn.pool.money.Tariff;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.terms.Milestone;
import io.tarn.pool.terms.Purchase;
import io.tarn.pool.terms.Term;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Does to a locked pool's prepaid seats whatever time has brought, however long ago, and notes when to look again. */
final class TermClock {
    private final LockedPool pool;
    private final PoolRow row;
    private final Tariff tariff;
    private final Prepayments prepayments;

    TermClock(LockedPool pool) {
        this.pool = pool;
        this.row = pool.row;
        this.tariff = pool.account.tariff();
        this.prepayments = new Prepayments(pool);
    }

    void catchUp() {
        List<SeatRow> seats = pool.openSeats(Billing.Mode.PREPAID);
        if (!seats.isEmpty()) {
            while (row.autoRenew && hasCome(Milestone.WEEK_LEFT, end())) {
                prepayments.buy(Purchase.ofRenewal(prepayments.requireTerm(), row.lastMonths, tariff), seats, "");
            }
            row.milestone.due(end(), pool.now, tariff).forEach(milestone -> reach(milestone, seats));
        }
        if (row.term().isPresent() && pool.openSeats(Billing.Mode.PREPAID).isEmpty()) {
            row.endTerm();
        }
        // A drain may not keep a node for longer than its seat could have stayed.
        lingering().stream()
                .filter(seat -> hasCome(Milestone.FROZEN, requireNonNull(seat.termEnd)))
                .forEach(overdue -> pool.change(overdue, seat -> seat.forced = true));
        row.dueTime = Stream.concat(
                        row.term().stream()
                                .flatMap(term ->
                                        row.milestone.ahead().stream().map(next -> next.time(term.end(), tariff))),
                        lingering().stream().map(seat -> Milestone.FROZEN.time(requireNonNull(seat.termEnd), tariff)))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private void reach(Milestone milestone, List<SeatRow> seats) {
        row.milestone = milestone;
        Instant time = milestone.time(end(), tariff);
        switch (milestone) {
            case BEGUN -> {}
            case WEEK_LEFT, DAY_LEFT ->
                prepayments.tell(
                        BillingEvent.Type.TERM_EXPIRING,
                        seats,
                        time,
                        "due to expire " + unlessRenewedBy(Milestone.EXPIRED));
            case EXPIRED ->
                prepayments.tell(
                        BillingEvent.Type.TERM_EXPIRED,
                        seats,
                        time,
                        "past expiry, and will be frozen " + unlessRenewedBy(Milestone.FROZEN));
            case FROZEN -> {
                seats.forEach(expired -> pool.change(expired, seat -> seat.frozen = true));
                prepayments.tell(
                        BillingEvent.Type.TERM_FROZEN,
                        seats,
                        time,
                        "frozen, and will be released " + unlessRenewedBy(Milestone.RELEASED));
            }
            case RELEASE_NEAR ->
                prepayments.tell(
                        BillingEvent.Type.RELEASE_DUE,
                        seats,
                        time,
                        "due to be released " + unlessRenewedBy(Milestone.RELEASED));
            case RELEASED -> release(seats, time);
        }
    }

    /** Heeds neither locks nor the last-node rule. */
    private void release(List<SeatRow> seats, Instant time) {
        prepayments.tell(BillingEvent.Type.RELEASED, seats, time, "released, as retention has ended");
        pool.remove(
                new Removal(seats.stream().map(seat -> seat.facts(pool.now)).toList(), List.of(), Set.of(), true), "");
        if (pool.seats(SeatRow::isOpen).isEmpty()) {
            row.state = Pool.State.DELETING;
        }
    }

    private List<SeatRow> lingering() {
        return pool.seats(seat -> !seat.isOpen() && !seat.forced && seat.termEnd != null);
    }

    private String unlessRenewedBy(Milestone milestone) {
        return "unless renewed by the end of %s (%s)"
                .formatted(Term.expiryDate(milestone.time(end(), tariff), tariff), tariff.zone());
    }

    private boolean hasCome(Milestone milestone, Instant end) {
        return !milestone.time(end, tariff).isAfter(pool.now);
    }

    private Instant end() {
        return prepayments.requireTerm().end();
    }
}
