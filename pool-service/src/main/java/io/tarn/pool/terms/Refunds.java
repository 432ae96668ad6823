package io.tarn.pool.terms;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.Timestamp;
import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.pool.ledger.Charges;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The ledger's lines for a seat that is unsubscribed. */
@Rule
public final class Refunds {
    private Refunds() {}

    /** One for each of the seat's purchases of which something is left. */
    public static List<Charge> of(List<Charge> seatsCharges, Instant leaving, boolean wasFilled, Tariff tariff) {
        List<Charge> refunds = new ArrayList<>();
        for (Charge purchase : ofKind(seatsCharges, Charge.Kind.PURCHASE)) {
            Payment payment = payment(purchase);
            BigDecimal refund = payment.refund(leaving, wasFilled, tariff);
            if (refund.signum() > 0) {
                Instant from =
                        wasFilled ? Collections.max(List.of(payment.start(), tariff.hourOf(leaving))) : payment.start();
                refunds.add(Charges.refund(purchase, from, refund.negate()).build());
            }
        }
        return refunds;
    }

    /** Takes back what a seat consumed after its refund, while its jobs were waited for. */
    public static List<Charge> afterDraining(List<Charge> seatsCharges, Instant left, Tariff tariff) {
        Map<Timestamp, Charge> purchases = ofKind(seatsCharges, Charge.Kind.PURCHASE).stream()
                .collect(toMap(Charge::getPeriodEnd, purchase -> purchase));
        List<Charge> adjustments = new ArrayList<>();
        for (Charge refund : ofKind(seatsCharges, Charge.Kind.REFUND)) {
            BigDecimal due = payment(requireNonNull(purchases.get(refund.getPeriodEnd())))
                    .refund(left, true, tariff);
            BigDecimal excess = Charges.amount(refund).negate().subtract(due);
            if (excess.signum() > 0) {
                adjustments.add(Charges.adjustment(refund, 1, excess).build());
            }
        }
        return adjustments;
    }

    private static List<Charge> ofKind(List<Charge> charges, Charge.Kind kind) {
        return charges.stream().filter(charge -> charge.getKind() == kind).toList();
    }

    private static Payment payment(Charge purchase) {
        return new Payment(
                Charges.amount(purchase),
                Times.fromProto(purchase.getPeriodStart()),
                Times.fromProto(purchase.getPeriodEnd()));
    }
}
