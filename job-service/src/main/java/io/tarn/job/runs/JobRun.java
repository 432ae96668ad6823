package io.tarn.job.runs;

import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Slot;
import java.util.List;

/**
 * What all the ranks of one run of a job have in common.
 *
 * @param request as its queue admitted it; for a task, with its array
 * @param arrayId empty for a job that is not a task, whose {@code arrayIndex} then means nothing
 * @param slots by rank
 * @param addresses of the slots' nodes, each empty if it is not known
 * @param port from {@link Ports}, on the node of rank 0
 */
@Rule
public record JobRun(
        SubmitJobRequest request, String arrayId, int arrayIndex, List<Slot> slots, List<String> addresses, int port) {
    boolean isTask() {
        return !arrayId.isEmpty();
    }
}
