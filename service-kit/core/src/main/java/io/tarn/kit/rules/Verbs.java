package io.tarn.kit.rules;

import com.google.protobuf.Timestamp;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.contracts.Refusal;
import java.time.Instant;

/** Which verb removes a seat. The gateway chooses by it, and pool-service checks again under the pool's lock. */
@Rule
public final class Verbs {
    private Verbs() {}

    /** The expiry time, of a prepaid seat, is the last second paid for. */
    public static RemovalVerb of(Billing.Mode mode, Timestamp expireTime, Instant now) {
        if (mode != Billing.Mode.PREPAID) {
            return RemovalVerb.DELETE;
        }
        return now.getEpochSecond() > expireTime.getSeconds() ? RemovalVerb.RELEASE : RemovalVerb.UNSUBSCRIBE;
    }

    /** A seat that is closing keeps the verb that closed it. */
    public static RemovalVerb of(Seat seat, Instant now) {
        return seat.getRemovalVerb() == RemovalVerb.REMOVAL_VERB_UNSPECIFIED
                ? of(seat.getBillingMode(), seat.getExpireTime(), now)
                : seat.getRemovalVerb();
    }

    /** The kind is "node" or "pool". */
    public static Refusal wrong(String kind, String name, RemovalVerb right) {
        String why = switch (right) {
            case UNSUBSCRIBE -> "is prepaid and has not expired";
            case RELEASE -> "is prepaid and has expired";
            default -> "is not prepaid";
        };
        return new Refusal(
                        Reason.WRONG_REMOVAL_VERB,
                        "The %s %s %s, so the way to remove it is %s.".formatted(kind, Refusal.quote(name), why, right))
                .with(kind, name)
                .with("verb", right);
    }
}
