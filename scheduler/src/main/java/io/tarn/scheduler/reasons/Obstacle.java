package io.tarn.scheduler.reasons;

import io.tarn.api.v1.Job;

/** The first thing that keeps a job off a node. The later it is in this list, the closer the node comes to running it. */
enum Obstacle {
    NOT_ASKED(Job.WaitCause.NO_NODE, "not among the nodes that it asked for"),
    OTHER_QUEUE(Job.WaitCause.NO_NODE, "not open to its queue"),
    SINGLE_USER(Job.WaitCause.NO_NODE, "single-user"),
    NO_ENGINE(Job.WaitCause.NO_NODE, "without a container engine"),
    WORKDIR(Job.WaitCause.NO_NODE, "without its workdir"),
    MODEL(Job.WaitCause.ACCELERATOR_MODEL, "without a GPU model that it asked for"),
    UNAVAILABLE(Job.WaitCause.NO_NODE, "not available"),
    EXCLUSIVE(Job.WaitCause.EXCLUSIVE, "not to be shared"),
    JOB_COUNT(Job.WaitCause.JOB_COUNT, "running as many jobs as a node may"),
    ACCELERATORS(Job.WaitCause.ACCELERATORS, "too few free GPUs"),
    CPU(Job.WaitCause.CPU, "too few free CPUs"),
    MEMORY(Job.WaitCause.MEMORY, "too little free memory"),
    RESERVATION(Job.WaitCause.RESERVATION, "reserved for part of its time"),
    JOB_AHEAD(Job.WaitCause.JOB_AHEAD, "kept for a job that is ahead"),
    NONE(Job.WaitCause.WAIT_CAUSE_UNSPECIFIED, "room for it");

    final Job.WaitCause cause;
    final String description;

    Obstacle(Job.WaitCause cause, String description) {
        this.cause = cause;
        this.description = description;
    }

    static Obstacle lackOf(Job.WaitCause lack) {
        return switch (lack) {
            case EXCLUSIVE -> EXCLUSIVE;
            case JOB_COUNT -> JOB_COUNT;
            case ACCELERATORS -> ACCELERATORS;
            case CPU -> CPU;
            default -> MEMORY;
        };
    }
}
