package io.tarn.kit.rules;

import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;

/**
 * The limits that an operator can set.
 *
 * @param requestRate a second, for one caller
 */
@Rule
public record Limits(int scriptBytes, int uploadBytes, int arrayTasks, int poolNodes, int queuedJobs, int requestRate) {

    public static final Limits DEFAULT = new Limits(1 << 20, 256 << 20, 100_000, 5_000, 1_000_000, 5_000);

    public static Refusal uploadTooLarge(long largest) {
        return Refusal.overLimit(
                "bytes (" + Quantities.describeBytes(largest).replaceFirst("[\\d.]+", "$0 ")
                        + "B) in an uploaded folder",
                largest);
    }
}
