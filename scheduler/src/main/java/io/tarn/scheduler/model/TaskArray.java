package io.tarn.scheduler.model;

/**
 * The array that a job is a task of.
 *
 * @param maxRunning how many of its tasks may be placed at once; 0 for any number
 */
public record TaskArray(String id, int maxRunning) {
    public static final TaskArray NONE = new TaskArray("", 0);
}
