package io.tarn.cli.options;

import io.tarn.api.v1.JobType;

/** Reads a type of job. */
public final class JobTypeChoice extends Converters.Choice<JobType> {
    public JobTypeChoice() {
        super(JobType.class);
    }
}
