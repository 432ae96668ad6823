package io.tarn.agent.limits;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.Size;

/** What a run is held to. 0 is no limit. */
public record Limits(int cpuMillis, long memoryBytes) {
    /** With less, a program would wait for seconds just to load. */
    private static final int LEAST_CPU_MILLIS = 100;

    /** Its request; or if it is exclusive, all that the machine offers. */
    public static Limits of(RunSpec run, Size machine, Enforcement enforcement) {
        int cpu = Math.max(run.getCpuMillis(), run.getExclusive() ? machine.getCpuMillis() : 0);
        long memory = Math.max(run.getMemoryBytes(), run.getExclusive() ? machine.getMemoryBytes() : 0);
        return new Limits(
                enforcement.getCpu() && cpu > 0 ? Math.max(cpu, LEAST_CPU_MILLIS) : 0,
                enforcement.getMemory() ? memory : 0);
    }
}
