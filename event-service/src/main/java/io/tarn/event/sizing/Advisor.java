package io.tarn.event.sizing;

import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.JobUsage.Resource;
import io.tarn.contracts.Quantities;
import io.tarn.kit.rules.Rule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What a job should ask for next time. It is never less than the peak of any run that it is given. */
@Rule
final class Advisor {
    private static final long MIB = 1L << 20;
    private static final long GIB = 1L << 30;
    private static final long LEAST_MEMORY = 64 * MIB;
    private static final long MOST_CPU_MILLIS = 1_000_000_000;
    private static final double MEMORY_HEADROOM = 1.2;
    private static final double CPU_HEADROOM = 1.1;
    /** A request that would shrink by less is left alone. */
    private static final double LEAST_CUT = 0.1;
    /** The part of its time for which a run that wants more CPU is held back. */
    private static final double HEAVY_THROTTLING = 0.25;

    private Advisor() {}

    record Advised(Held next, List<JobUsage.Advice> advice) {}

    /** The first run is the job's latest, and says what was asked. The others are its own, or runs like it. */
    static Advised advise(List<Run> runs) {
        Suggestion cpu = cpu(runs);
        Suggestion memory = memory(runs);
        Held.Builder next = Held.newBuilder().setCpuMillis((int) cpu.amount()).setMemoryBytes(memory.amount());
        List<JobUsage.Advice> advice = new ArrayList<>(List.of(cpu.about(Resource.CPU), memory.about(Resource.MEMORY)));
        AcceleratorAdvice.of(runs).ifPresent(accelerators -> {
            next.setAcceleratorMillis((int) accelerators.amount());
            advice.add(accelerators.about(Resource.ACCELERATORS));
        });
        return new Advised(next.build(), List.copyOf(advice));
    }

    private static Suggestion cpu(List<Run> runs) {
        long asked = runs.get(0).asked().getCpuMillis();
        long capacity = runs.get(0).capacity().getCpuMillis();
        long peak = Math.min(highest(runs, run -> run.used().getCpuMillis().getPeak()), MOST_CPU_MILLIS / 2);
        long starved = highest(runs, run -> wasThrottled(run) ? run.asked().getCpuMillis() : 0);
        String request = "asked " + Quantities.formatMillis(asked) + (asked > 1000 ? " CPUs" : " CPU");
        String finding = request + ", peak " + decimal(peak / 1000.0, 2, RoundingMode.UP);
        if (starved >= asked) {
            long next = within(capacity, asked, peak, cpuStep((double) Math.max(2 * starved, peak)));
            return Suggestion.change(
                    asked, next, request + ", and was held back by its limit", cpus(next) + beyond(capacity, next));
        }
        if (peak > asked) {
            long next = within(capacity, asked, peak, cpuStep((double) peak));
            return Suggestion.change(asked, next, finding, cpus(next) + beyond(capacity, next));
        }
        Optional<String> lacking = Evidence.lacking(runs, run -> run.used().hasCpuMillis(), run -> false);
        long next = cpuStep(Math.max(peak, starved) * CPU_HEADROOM);
        return lacking.map(why -> Suggestion.none(asked, why))
                .orElseGet(() -> next > asked * (1 - LEAST_CUT)
                        ? Suggestion.keep(asked, finding)
                        : Suggestion.change(asked, next, finding, cpus(next)));
    }

    private static Suggestion memory(List<Run> runs) {
        long asked = runs.get(0).asked().getMemoryBytes();
        long capacity = runs.get(0).capacity().getMemoryBytes() / MIB * MIB;
        long killedAt = highest(
                runs,
                run -> run.used().getOutOfMemory()
                        ? (double) Math.max(
                                run.asked().getMemoryBytes(), run.used().getMemoryLimitBytes())
                        : 0);
        long peak = Math.max(
                killedAt, highest(runs, run -> run.used().getMemoryBytes().getPeak()));
        String request = "asked " + bytes(asked, 0, 2);
        String finding = request + ", peak " + bytes(peak, asked, 1);
        if (killedAt >= asked || peak > asked) {
            boolean killed = killedAt >= asked;
            long wanted = memoryStep(Math.max(peak * MEMORY_HEADROOM, killed ? 2.0 * killedAt : 0));
            long next = within(capacity, Math.max(asked, killedAt), peak, wanted);
            String why = !killed
                    ? finding
                    : request + ", and was killed for memory"
                            + (killedAt > asked ? " at " + bytes(killedAt, 0, 2) : "");
            return Suggestion.change(
                    asked, next, why, exactly(next, asked, killed ? asked : peak) + beyond(capacity, next));
        }
        Optional<String> lacking = Evidence.lacking(
                runs, run -> run.used().hasMemoryBytes(), run -> run.used().getMemoryPeakExact());
        long next = memoryStep(peak * MEMORY_HEADROOM);
        return lacking.map(why -> Suggestion.none(asked, why))
                .orElseGet(() -> next > asked * (1 - LEAST_CUT)
                        ? Suggestion.keep(asked, finding)
                        : Suggestion.change(asked, next, finding, exactly(next, asked, peak)));
    }

    private static boolean wasThrottled(Run run) {
        return run.seconds() >= Evidence.SHORTEST_SECONDS
                && run.used().getThrottledSeconds() >= HEAVY_THROTTLING * run.seconds();
    }

    private static long highest(List<Run> runs, ToDoubleFunction<Run> value) {
        return (long)
                Math.ceil(runs.stream().mapToDouble(value).map(Run::sane).max().orElse(0));
    }

    /** No more than the node has, provided that this is more than was too little, and covers the peak. */
    private static long within(long capacity, long tooLittle, long peak, long wanted) {
        return capacity > tooLittle && capacity >= peak ? Math.min(wanted, capacity) : wanted;
    }

    private static String beyond(long capacity, long next) {
        return capacity > 0 && next > capacity ? ", on a larger node" : "";
    }

    private static long cpuStep(double millis) {
        long step = millis <= 2000 ? 100 : millis <= 8000 ? 500 : 1000;
        return Math.min(MOST_CPU_MILLIS, Math.max(100, roundedUp(millis, step)));
    }

    private static long memoryStep(double bytes) {
        long step = bytes <= GIB ? 32 * MIB : bytes <= 4 * GIB ? 256 * MIB : GIB;
        return Math.max(LEAST_MEMORY, roundedUp(bytes, step));
    }

    /** Less a hair, since 1000 times 1.1 is a little over 1100. */
    private static long roundedUp(double amount, long step) {
        return (long) Math.ceil(amount / step - 1e-12) * step;
    }

    private static String cpus(long millis) {
        return Quantities.formatMillis(millis);
    }

    /** An amount to ask for, which goes without its unit only if the two before it have the same. */
    private static String exactly(long bytes, long asked, long peak) {
        if (bytes >= GIB && bytes % (256 * MIB) != 0) {
            return bytes / MIB + " MiB";
        }
        return bytes(bytes, (asked >= GIB) == (peak >= GIB) ? asked : 0, 2);
    }

    /** With its unit, unless that is the unit of {@code before}, which is 0 where nothing came before. */
    private static String bytes(long bytes, long before, int decimals) {
        boolean large = bytes >= GIB;
        String number = decimal((double) bytes / (large ? GIB : MIB), decimals, RoundingMode.HALF_UP);
        return before > 0 && large == (before >= GIB) ? number : number + (large ? " GiB" : " MiB");
    }

    private static String decimal(double value, int decimals, RoundingMode rounding) {
        return BigDecimal.valueOf(value)
                .setScale(decimals, rounding)
                .stripTrailingZeros()
                .toPlainString();
    }
}
