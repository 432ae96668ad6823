package io.tarn.job.scheduler;

import io.tarn.contracts.Quantities;
import io.tarn.kit.rules.Rule;

/** Amounts in the words of a message. */
@Rule
final class Amounts {
    private Amounts() {}

    static String cpus(long millis) {
        return Quantities.formatMillis(millis) + (millis == 1000 ? " CPU" : " CPUs");
    }

    static String accelerators(long millis) {
        return Quantities.formatMillis(millis) + (millis == 1000 ? " GPU" : " GPUs");
    }

    static String memory(long bytes) {
        return Quantities.describeBytes(bytes) + " of memory";
    }
}
