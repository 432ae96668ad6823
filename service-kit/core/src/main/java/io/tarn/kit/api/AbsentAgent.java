package io.tarn.kit.api;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;

/** The refusal of a replica that does not hold an agent's stream. It has done nothing, so another may be asked. */
public final class AbsentAgent {
    private static final String VALUE = "agent";
    private static final String ABSENT = "absent";

    private AbsentAgent() {}

    public static Refusal refusal() {
        return new Refusal(Reason.UNAVAILABLE, "The agent of the job's machine is not connected. Try again.")
                .with(VALUE, ABSENT);
    }

    public static boolean isCauseOf(Throwable failure) {
        return failure instanceof Refusal refusal
                && ABSENT.equals(refusal.values().get(VALUE));
    }
}
