package io.tarn.system.faults.history;

/** What a client asks, with the seconds in which docs/api.md promises an answer, and the refusals that it may rightly get. */
public enum Act {
    SUBMIT(10),
    CANCEL(10),
    CREATE_POOL(10),
    DELETE_POOL(20),
    RESIZE(20),
    DELETE(20, "LAST_NODE"),
    UNSUBSCRIBE(20, "LAST_NODE"),
    RELEASE(20, "LAST_NODE"),
    RENEW(10),
    REPLACE(10),
    RETURN_MACHINE(10),
    READ_SEATS(10),
    READ_NODES(10),
    READ_JOBS(10),
    READ_OPERATION(10),
    /** While pool-service is down, a service that has not yet heard of a pool does not find it. */
    READ_NEW_POOL(10, "NOT_FOUND"),
    READ_MEMBERS(20);

    public final int deadlineSeconds;
    private final String refusal;

    Act(int deadlineSeconds) {
        this(deadlineSeconds, null);
    }

    Act(int deadlineSeconds, String refusal) {
        this.deadlineSeconds = deadlineSeconds;
        this.refusal = refusal;
    }

    public boolean mayBeRefused(String reason) {
        return reason.equals(refusal);
    }

    public boolean changes() {
        return !name().startsWith("READ_");
    }

    public boolean removesSeat() {
        return this == DELETE || this == UNSUBSCRIBE || this == RELEASE;
    }
}
