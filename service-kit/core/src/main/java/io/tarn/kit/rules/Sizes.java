package io.tarn.kit.rules;

import io.tarn.api.v1.Size;
import io.tarn.contracts.Refusal;
import java.util.regex.Pattern;

/** What a machine's or a flavor's size can be. */
@Rule
public final class Sizes {
    private static final Pattern ARCHITECTURE = Pattern.compile("[a-z0-9_]{1,32}");
    private static final int MOST_CPU_MILLIS = 100_000_000;
    private static final long MOST_MEMORY_BYTES = 1L << 52;
    private static final int MOST_ACCELERATORS = 1_024;
    private static final int LONGEST_MODEL = 128;

    private Sizes() {}

    public static Size checked(String field, Size size) {
        if (!ARCHITECTURE.matcher(size.getArchitecture()).matches()) {
            throw Refusal.invalid(field + ".architecture", "must be a CPU architecture such as x86_64 or aarch64.");
        }
        requireWithin(field + ".cpuMillis", size.getCpuMillis(), 1, MOST_CPU_MILLIS);
        requireWithin(field + ".memoryBytes", size.getMemoryBytes(), 1, MOST_MEMORY_BYTES);
        requireWithin(field + ".accelerators", size.getAccelerators(), 0, MOST_ACCELERATORS);
        if (size.getAcceleratorModel().length() > LONGEST_MODEL) {
            throw Refusal.overLimit("characters in an accelerator's model", LONGEST_MODEL);
        }
        return size;
    }

    private static void requireWithin(String field, long value, long least, long most) {
        if (value < least || value > most) {
            throw Refusal.invalid(field, "must be from " + least + " to " + most + ", not " + value + ".");
        }
    }
}
