package io.tarn.cli.jobs;

import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.GetJobRequest;

/** All that it takes to address a job. */
public record JobName(String project, String pool, String id) {
    GetJobRequest toGet() {
        return GetJobRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(id)
                .build();
    }

    CancelJobRequest toCancel() {
        return CancelJobRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(id)
                .build();
    }
}
