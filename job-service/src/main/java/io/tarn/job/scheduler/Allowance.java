package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;

/** How much one commit may still place, so that room for many jobs at once makes many small commits. */
@Rule
public final class Allowance {
    private int jobs;
    private long requestBytes;

    public Allowance(int jobs, long requestBytes) {
        this.jobs = jobs;
        this.requestBytes = requestBytes;
    }

    boolean isSpent() {
        return jobs <= 0 || requestBytes <= 0;
    }

    void spendOn(Waiting job) {
        jobs--;
        requestBytes -= job.requestBytes();
    }
}
