package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;
import java.util.Comparator;

/** A queued job. Its sequence is the order of submission, which a requeue does not change. */
@Rule
public record Waiting(String jobId, int priority, long sequence, int requestBytes, Demand demand) {
    static final Comparator<Waiting> ORDER =
            Comparator.comparingInt(Waiting::priority).reversed().thenComparingLong(Waiting::sequence);

    Waiting sharing(Demand equal) {
        return new Waiting(jobId, priority, sequence, requestBytes, equal);
    }
}
