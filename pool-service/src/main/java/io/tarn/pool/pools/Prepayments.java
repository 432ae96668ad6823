package io.tarn.pool.pools;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Order;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.TermChange;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Times;
import io.tarn.pool.ledger.ChargeRow;
import io.tarn.pool.ledger.Charges;
import io.tarn.pool.money.Tariff;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.terms.Payment;
import io.tarn.pool.terms.Purchase;
import io.tarn.pool.terms.Refunds;
import io.tarn.pool.terms.Term;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;

/** The money that a locked pool's prepaid seats pay and get back. */
record Prepayments(LockedPool pool) {
    Term requireTerm() {
        return pool.row
                .term()
                .orElseThrow(() -> new Refusal(
                                Reason.NOT_PREPAID,
                                "Pool " + Refusal.quote(pool.row.name) + " has no prepaid seat. Convert it first.")
                        .with("pool", pool.row.name));
    }

    /** Places the order, and gives its lines. The user is empty for an automatic renewal. */
    List<Quote.Line> buy(Purchase purchase, List<SeatRow> seats, String user) {
        Tariff tariff = pool.account.tariff();
        Instant end = purchase.term().end();
        Map<String, List<Payment>> prices = new TreeMap<>();
        List<Charge> charges = new ArrayList<>();
        for (SeatRow seat : seats) {
            for (Payment payment :
                    prices.computeIfAbsent(seat.flavor, flavor -> purchase.payments(pool.flavor(flavor), tariff))) {
                charges.add(about(
                        seat,
                        Charges.draft(Charge.Kind.PURCHASE, seat.id, payment.start(), payment.end(), payment.paid())));
            }
        }
        String order =
                Charges.orderId(charges).orElseGet(() -> UUID.randomUUID().toString());
        charges.replaceAll(charge -> charge.toBuilder().setOrder(order).build());
        pool.account.tell(BillingEvent.newBuilder()
                .setId(order)
                .setType(BillingEvent.Type.ORDER_PLACED)
                .setOrder(Order.newBuilder()
                        .setId(order)
                        .setProject(pool.row.project)
                        .setPool(pool.row.name)
                        .setPoolId(pool.row.id)
                        .setType(purchase.type())
                        .addAllSeats(ids(seats))
                        .setTotal(tariff.money(Charges.sum(charges)))
                        .setMonths(purchase.months())
                        .setStartTime(Times.toProto(purchase.start()))
                        .setExpireTime(Term.expireTime(end))
                        .setUser(user)
                        .setCreateTime(Times.toProto(pool.now))));
        charges.forEach(charge -> pool.account.charge(charge, pool.now));
        extend(purchase, seats, order);
        return prices.entrySet().stream()
                .map(price -> Quote.Line.newBuilder()
                        .setFlavor(price.getKey())
                        .setCount((int) seats.stream()
                                .filter(seat -> seat.flavor.equals(price.getKey()))
                                .count())
                        .setEach(tariff.money(
                                price.getValue().stream().map(Payment::paid).reduce(BigDecimal.ZERO, BigDecimal::add)))
                        .build())
                .toList();
    }

    private void extend(Purchase purchase, List<SeatRow> seats, String order) {
        pool.row.setTerm(purchase.term());
        pool.row.lastOrder = order;
        if (purchase.months() > 0) {
            pool.row.lastMonths = purchase.months();
        }
        Instant end = purchase.term().end();
        seats.forEach(paid -> pool.change(paid, seat -> {
            seat.billingMode = Billing.Mode.PREPAID;
            seat.termEnd = end;
            seat.frozen = false;
        }));
        tell(
                purchase.type() == Order.Type.RENEWAL ? BillingEvent.Type.TERM_RENEWED : BillingEvent.Type.TERM_STARTED,
                seats,
                pool.now,
                "paid for until the end of " + Term.expiryDate(end, pool.account.tariff()));
    }

    /** Refunds the seats that the plan unsubscribes, and gives the total if there are any. Call it before they are marked closing. */
    Uni<Optional<Money>> leave(Removal plan) {
        List<SeatRow> released = leavingBy(plan, RemovalVerb.RELEASE);
        List<SeatRow> unsubscribed = leavingBy(plan, RemovalVerb.UNSUBSCRIBE);
        tell(BillingEvent.Type.RELEASED, released, pool.now, "released");
        tell(BillingEvent.Type.UNSUBSCRIBED, unsubscribed, pool.now, "unsubscribed");
        Tariff tariff = pool.account.tariff();
        return post(
                        unsubscribed,
                        (seat, ledger) ->
                                Refunds.of(
                                                ledger,
                                                pool.now,
                                                seat.node != null
                                                        || plan.busySeats().contains(seat.id),
                                                tariff)
                                        .stream()
                                        .map(refund -> about(seat, refund.toBuilder()))
                                        .toList())
                .map(total -> unsubscribed.isEmpty() ? Optional.empty() : Optional.of(tariff.money(total.negate())));
    }

    Uni<?> afterClosing(List<SeatRow> closed) {
        return post(
                closed.stream()
                        .filter(seat -> seat.wasWaitedFor() && seat.verb == RemovalVerb.UNSUBSCRIBE)
                        .toList(),
                (seat, ledger) -> Refunds.afterDraining(ledger, requireNonNull(seat.closeTime), pool.account.tariff()));
    }

    /** The state completes the sentence "The seats are". */
    void tell(BillingEvent.Type type, List<SeatRow> seats, Instant effective, String state) {
        if (seats.isEmpty()) {
            return;
        }
        String message = seats.size() == 1
                ? "1 prepaid seat of pool %s is %s."
                : seats.size() + " prepaid seats of pool %s are %s.";
        pool.account.tell(BillingEvent.newBuilder()
                .setType(type)
                .setTerm(TermChange.newBuilder()
                        .setPool(pool.row.name)
                        .setPoolId(pool.row.id)
                        .addAllSeats(ids(seats))
                        .setExpireTime(Term.expireTime(requireTerm().end()))
                        .setEffectiveTime(Times.toProto(effective))
                        .setAutoRenew(pool.row.autoRenew)
                        .setMessage(message.formatted(pool.row.name, state))));
    }

    private Uni<BigDecimal> post(List<SeatRow> seats, BiFunction<SeatRow, List<Charge>, List<Charge>> rule) {
        return ChargeRow.prepaymentsOf(pool.transaction.session(), ids(seats)).map(ledger -> {
            List<Charge> lines = seats.stream()
                    .flatMap(seat -> rule.apply(seat, ledger.getOrDefault(seat.id, List.of())).stream())
                    .toList();
            lines.forEach(line -> pool.account.charge(line, pool.now));
            return Charges.sum(lines);
        });
    }

    private List<SeatRow> leavingBy(Removal plan, RemovalVerb verb) {
        return plan.seats().stream()
                .filter(seat -> seat.isOpen() && seat.verb() == verb)
                .map(pool::seat)
                .toList();
    }

    private Charge about(SeatRow seat, Charge.Builder draft) {
        return draft.setPool(pool.row.name)
                .setPoolId(pool.row.id)
                .setFlavor(seat.flavor)
                .putAllTags(pool.row.tags())
                .build();
    }

    private static List<String> ids(List<SeatRow> seats) {
        return seats.stream().map(seat -> seat.id).toList();
    }
}
