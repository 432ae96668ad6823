package io.tarn.pool.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.UUID;

/** Drafts of charges. An id follows from the seat, kind, period and revision, so the ledger can hold each only once. */
@Rule
public final class Charges {
    private Charges() {}

    public static Charge.Builder draft(Charge.Kind kind, String seat, Instant start, Instant end, BigDecimal amount) {
        return Charge.newBuilder()
                .setId(id(seat + "/" + kind + "/" + start))
                .setKind(kind)
                .setSeat(seat)
                .setPeriodStart(Times.toProto(start))
                .setPeriodEnd(Times.toProto(end))
                .setAmount(amount.toPlainString());
    }

    /** Its id follows from the period that was paid for, whenever the seat leaves. */
    public static Charge.Builder refund(Charge purchase, Instant from, BigDecimal amount) {
        Instant end = Times.fromProto(purchase.getPeriodEnd());
        return draft(Charge.Kind.REFUND, purchase.getSeat(), Times.fromProto(purchase.getPeriodStart()), end, amount)
                .setPeriodStart(Times.toProto(from))
                .setOrder(purchase.getOrder());
    }

    /** The id of the order that makes these purchases, which is the same if it is placed again after a restore. */
    public static Optional<String> orderId(Collection<Charge> purchases) {
        return purchases.stream().map(Charge::getId).sorted().findFirst().map(first -> id("order/" + first));
    }

    /** It has the pool, period and tags of the charge that it corrects. */
    public static Charge.Builder adjustment(Charge corrected, int revision, BigDecimal difference) {
        return corrected.toBuilder()
                .setId(id(corrected.getId() + "/" + revision))
                .setKind(Charge.Kind.ADJUSTMENT)
                .setCorrects(corrected.getId())
                .setRevision(revision)
                .setAmount(difference.toPlainString());
    }

    public static BigDecimal sum(Collection<Charge> charges) {
        return charges.stream().map(Charges::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    public static BigDecimal amount(Charge charge) {
        return new BigDecimal(charge.getAmount());
    }

    static String id(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    }
}
