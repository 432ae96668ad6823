package io.tarn.scheduler.reasons;

import static io.tarn.contracts.Elapsed.hasPassed;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What surveys of a large pool have lately found. One goes through every node, so it serves for a second, although jobs
 * start and end meanwhile.
 */
public final class Surveys {
    public static final int MANY_NODES = 250;
    public static final Duration KEPT = Duration.ofSeconds(1);

    private Map<Alike, Wait> found = new HashMap<>();
    private Instant since = Instant.EPOCH;

    /** @param claimant the job's id if nodes are kept for it, and otherwise empty */
    record Alike(Account account, Demand demand, Duration timeLimit, String claimant) {}

    public void forget() {
        found = new HashMap<>();
    }

    Wait recall(Alike jobs, int nodes, Instant now, Supplier<Wait> survey) {
        if (nodes < MANY_NODES) {
            return survey.get();
        }
        if (hasPassed(KEPT, since, now)) {
            found = new HashMap<>();
            since = now;
        }
        Wait why = found.computeIfAbsent(jobs, absent -> survey.get());
        if (why.cause() == Job.WaitCause.WAIT_CAUSE_UNSPECIFIED) {
            found.remove(jobs);
        }
        return why;
    }
}
