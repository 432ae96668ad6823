package io.tarn.scheduler.model;

import java.util.List;

/** What one cycle decided. The scheduler already counts it as done. */
public record Plan(List<Placement> starts, List<Eviction> evictions) {}
