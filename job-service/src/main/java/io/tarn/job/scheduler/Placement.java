package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;
import java.util.List;

/** What a job holds, and where. */
@Rule
public record Placement(
        String jobId, Demand demand, String nodeId, String nodeName, List<Integer> acceleratorIndexes) {}
