package io.tarn.cli.jobfiles;

import io.tarn.api.v1.SubmitJobRequest;
import java.util.List;

/**
 * What a file asks for.
 *
 * @param queues those that a batch script names, best first. They may be another cluster's, so none is in the request.
 * @param warnings in the order of their lines
 */
public record JobFile(SubmitJobRequest request, List<String> queues, List<Warning> warnings) {
    public static final JobFile NONE = new JobFile(SubmitJobRequest.getDefaultInstance(), List.of(), List.of());

    /** Something that the job will not get as the file has it. */
    public record Warning(int line, String message) {}
}
