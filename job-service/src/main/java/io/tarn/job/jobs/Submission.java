package io.tarn.job.jobs;

import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.job.scheduler.Demand;
import io.tarn.kit.api.Call;
import io.tarn.kit.store.Idempotency;
import java.util.Optional;

/** A checked request for a job, on its way to the pool's next commit. */
record Submission(
        Call call, SubmitJobRequest request, Demand demand, Optional<String> uploadKey, Idempotency.Attempt attempt) {}
