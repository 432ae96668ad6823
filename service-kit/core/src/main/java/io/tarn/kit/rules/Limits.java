package io.tarn.kit.rules;

/**
 * The limits that an operator can set.
 *
 * @param requestRate a second, for one caller
 */
@Rule
public record Limits(int scriptBytes, int uploadBytes, int arrayTasks, int poolNodes, int queuedJobs, int requestRate) {

    public static final Limits DEFAULT = new Limits(1 << 20, 256 << 20, 100_000, 5_000, 1_000_000, 5_000);
}
