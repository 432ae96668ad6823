package io.tarn.contracts;

import io.tarn.api.v1.Reason;

/** What the agent and node-service agree on about a machine's credential. */
public final class AgentCredentials {
    public static final int MOST_FORMER = 16;

    /** Starts a join token that is for one machine which is in the inventory already. */
    public static final String REJOIN_TOKEN_PREFIX = "tarn-join-again-";

    private static final String REVOKED = "revoked";

    private AgentCredentials() {}

    /** With a reason that every agent knows. */
    public static Refusal revoked(String machine) {
        return new Refusal(
                        Reason.UNAUTHENTICATED,
                        ("The credential of machine %s has been revoked. To let it in again,"
                                        + " run on it the line that 'tarn machine join-command --machine %s' prints.")
                                .formatted(Refusal.quote(machine), machine))
                .with(REVOKED, true);
    }

    public static boolean isRevocation(Refusal refusal) {
        return refusal.values().containsKey(REVOKED);
    }
}
