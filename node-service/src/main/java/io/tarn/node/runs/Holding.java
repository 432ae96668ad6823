package io.tarn.node.runs;

import io.tarn.kit.rules.Rule;

/** What one run holds of its node. */
@Rule
public record Holding(String jobId, int cpuMillis, long memoryBytes, int acceleratorMillis, boolean exclusive) {}
