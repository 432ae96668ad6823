package io.tarn.scheduler.model;

/**
 * One accelerator of a node. Its index may change when the machine starts again; its UUID does not.
 *
 * @param uuid empty where the agent was only told how many there are
 */
public record Device(int index, String uuid, String model) {}
