package io.tarn.scheduler.model;

/**
 * A placed job that must be stopped and requeued.
 *
 * @param why words that follow "it was", such as "preempted by job 7f3a"
 */
public record Eviction(String jobId, String why) {}
