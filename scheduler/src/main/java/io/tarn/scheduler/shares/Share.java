package io.tarn.scheduler.shares;

import io.tarn.scheduler.model.Load;

/** Recent use as a part of the pool: 1 for having had all of one resource for ever. */
final class Share {
    /** What is held counts as if it had been held this much longer, so that users with equal pasts take turns. */
    private static final double LOOK_AHEAD_SECONDS = 3600;

    private final Load capacity;
    private final double lifetime;
    private double cpu;
    private double memory;
    private double accelerators;

    Share(Load capacity, double lifetime, double cpu, double memory, double accelerators) {
        this.capacity = capacity;
        this.lifetime = lifetime;
        this.cpu = cpu;
        this.memory = memory;
        this.accelerators = accelerators;
    }

    Share expecting(Load load) {
        double part = LOOK_AHEAD_SECONDS / lifetime;
        cpu += load.cpuMillis() * part;
        memory += load.memoryBytes() * part;
        accelerators += load.acceleratorMillis() * part;
        return this;
    }

    /** Of the resource that was used most. A float, so that the order in which equal sums were made breaks no tie. */
    float dominant() {
        return (float) Math.max(
                Math.max(part(cpu, capacity.cpuMillis()), part(memory, capacity.memoryBytes())),
                part(accelerators, capacity.acceleratorMillis()));
    }

    private static double part(double used, long whole) {
        return whole == 0 ? 0 : Math.max(0, used / whole);
    }
}
