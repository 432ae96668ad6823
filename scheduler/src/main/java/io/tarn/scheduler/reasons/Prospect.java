package io.tarn.scheduler.reasons;

import io.tarn.api.v1.JobExplanation;
import io.tarn.scheduler.model.Wait;
import java.util.List;
import java.util.Optional;

/**
 * What a job would meet if it were queued now.
 *
 * @param obstacle what would keep it from starting, if it preempted nothing
 * @param nodeGroups every node, by what keeps the job off it
 */
public record Prospect(Optional<Wait> obstacle, List<JobExplanation.NodeGroup> nodeGroups) {}
