package io.tarn.job.jobs;

import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.store.Idempotency;
import io.tarn.scheduler.model.Demand;
import java.util.List;
import java.util.Optional;

/**
 * A checked request for a job, on its way to the pool's next commit.
 *
 * @param indexes of its array's tasks; none for a single job
 */
record Submission(
        Call call,
        SubmitJobRequest request,
        Demand demand,
        List<Integer> indexes,
        int maxRequeues,
        Optional<String> uploadKey,
        Idempotency.Attempt attempt) {
    /** About what a task costs a commit, beside a request's bytes. */
    private static final int BYTES_A_TASK = 40;

    int jobs() {
        return Math.max(1, indexes.size());
    }

    int bytes() {
        return request.getSerializedSize() + BYTES_A_TASK * indexes.size();
    }
}
