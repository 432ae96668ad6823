package io.tarn.cli.jobs;

import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.ExplainJobRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.HoldJobRequest;
import io.tarn.api.v1.ReleaseJobRequest;

/** All that it takes to address a job. */
public record JobName(String project, String pool, String id) {
    GetJobRequest toGet() {
        return GetJobRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(id)
                .build();
    }

    ExplainJobRequest toExplain() {
        return ExplainJobRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(id)
                .build();
    }

    HoldJobRequest toHold() {
        return HoldJobRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(id)
                .build();
    }

    ReleaseJobRequest toRelease() {
        return ReleaseJobRequest.newBuilder()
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
