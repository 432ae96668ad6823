package io.tarn.job.jobs;

import io.tarn.api.v1.JobDependency;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.stream.IntStream;

/** A job or an array that waits for others. Some of those may have ended since. */
@Entity
@Table(name = "job_wait")
class WaitRow {
    @Id
    String id;

    String poolId;
    String[] targets;
    String[] conditions;

    WaitRow() {}

    WaitRow(JobRow job, List<JobDependency> dependencies) {
        this.id = job.submissionId();
        this.poolId = job.poolId;
        this.targets = dependencies.stream().map(JobDependency::getJob).toArray(String[]::new);
        this.conditions =
                dependencies.stream().map(each -> each.getAfter().name()).toArray(String[]::new);
    }

    List<JobDependency> dependencies() {
        return IntStream.range(0, targets.length)
                .mapToObj(at -> JobDependency.newBuilder()
                        .setJob(targets[at])
                        .setAfter(JobDependency.After.valueOf(conditions[at]))
                        .build())
                .toList();
    }
}
