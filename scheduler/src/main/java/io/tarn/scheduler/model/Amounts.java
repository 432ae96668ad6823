package io.tarn.scheduler.model;

import io.tarn.contracts.Quantities;

/** Amounts in the words of a message. */
public final class Amounts {
    private Amounts() {}

    public static String cpus(long millis) {
        return Quantities.formatMillis(millis) + (millis == 1000 ? " CPU" : " CPUs");
    }

    public static String accelerators(long millis) {
        return Quantities.formatMillis(millis) + (millis == 1000 ? " GPU" : " GPUs");
    }

    public static String memory(long bytes) {
        return Quantities.describeBytes(bytes) + " of memory";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
