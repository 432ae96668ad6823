package io.tarn.event.sizing;

import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The use of a job's nodes, or of an array's tasks, as that of one: to be set against what each asked for. */
@Rule
final class Summary {
    private Summary() {}

    /** Empty if none was measured. Seconds of CPU and of throttling are means, and the duration is the longest. */
    static Optional<RunUsage> of(List<Run> runs) {
        List<Run> measured = runs.stream().filter(run -> run.shown().hasUsed()).toList();
        if (measured.size() <= 1) {
            return measured.stream().findFirst().map(Run::used);
        }
        List<RunUsage> all = measured.stream().map(Run::used).toList();
        RunUsage.Builder sum = RunUsage.newBuilder()
                .setMemoryPeakExact(all.stream().allMatch(RunUsage::getMemoryPeakExact))
                .setOutOfMemory(all.stream().anyMatch(RunUsage::getOutOfMemory));
        measured.stream()
                .max(Comparator.comparingDouble(Run::seconds))
                .ifPresent(longest -> sum.setDuration(longest.used().getDuration()));
        all.stream()
                .filter(RunUsage::hasCpuSeconds)
                .mapToDouble(RunUsage::getCpuSeconds)
                .average()
                .ifPresent(sum::setCpuSeconds);
        all.stream()
                .filter(RunUsage::hasThrottledSeconds)
                .mapToDouble(RunUsage::getThrottledSeconds)
                .average()
                .ifPresent(sum::setThrottledSeconds);
        spread(all, RunUsage::hasCpuMillis, RunUsage::getCpuMillis).ifPresent(sum::setCpuMillis);
        spread(all, RunUsage::hasMemoryBytes, RunUsage::getMemoryBytes).ifPresent(sum::setMemoryBytes);
        spread(all, RunUsage::hasAcceleratorUtilizationPercent, RunUsage::getAcceleratorUtilizationPercent)
                .ifPresent(sum::setAcceleratorUtilizationPercent);
        spread(all, RunUsage::hasAcceleratorMemoryBytes, RunUsage::getAcceleratorMemoryBytes)
                .ifPresent(sum::setAcceleratorMemoryBytes);
        return Optional.of(sum.build());
    }

    private static Optional<Spread> spread(
            List<RunUsage> all, Predicate<RunUsage> known, Function<RunUsage, Spread> resource) {
        List<Spread> spreads = all.stream().filter(known).map(resource).toList();
        return spreads.stream()
                .reduce((one, other) -> Spread.newBuilder()
                        .setMinimum(Math.min(one.getMinimum(), other.getMinimum()))
                        .setAverage(one.getAverage() + other.getAverage())
                        .setPeak(Math.max(one.getPeak(), other.getPeak()))
                        .build())
                .map(sum -> sum.toBuilder()
                        .setAverage(sum.getAverage() / spreads.size())
                        .build());
    }
}
