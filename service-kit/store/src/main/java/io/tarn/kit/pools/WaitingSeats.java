package io.tarn.kit.pools;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;

/** Notes on a refusal that the pool has unfilled seats, whose filling could change the answer. */
@Rule
public final class WaitingSeats {
    private static final String VALUE = "waitingSeats";

    private WaitingSeats() {}

    public static Refusal note(Refusal refusal, long waitingSeats) {
        return waitingSeats > 0 ? refusal.with(VALUE, waitingSeats) : refusal;
    }

    static boolean areNotedOn(Throwable failure) {
        return failure instanceof Refusal refusal && refusal.values().containsKey(VALUE);
    }
}
