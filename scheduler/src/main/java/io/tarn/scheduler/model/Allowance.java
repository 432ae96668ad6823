package io.tarn.scheduler.model;

/** How much one commit may still place, so that room for many jobs at once makes many small commits. */
public final class Allowance {
    private long runs;
    private long requestBytes;

    public Allowance(long runs, long requestBytes) {
        this.runs = runs;
        this.requestBytes = requestBytes;
    }

    public static Allowance unlimited() {
        return new Allowance(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    public boolean isSpent() {
        return runs <= 0 || requestBytes <= 0;
    }

    public void spendOn(Ticket job) {
        runs -= job.demand().nodeCount();
        requestBytes -= (long) job.requestBytes() * job.demand().nodeCount();
    }
}
