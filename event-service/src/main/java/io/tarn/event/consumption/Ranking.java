package io.tarn.event.consumption;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import io.tarn.api.v1.Consumption;
import io.tarn.api.v1.JobConsumption;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Which jobs count as the largest, and how many of them are wanted. */
@Rule
record Ranking(Comparator<Consumption> size, int limit) {
    private static final int DEFAULT_LIMIT = 100;
    private static final int LARGEST_LIMIT = 1_000;
    private static final Comparator<Consumption> ACCELERATORS = comparingLong(Consumption::getAcceleratorHeldMillis);
    private static final Comparator<Consumption> CPU = comparingLong(Consumption::getCpuHeldMillis);
    private static final Comparator<Consumption> MEMORY = comparingLong(Consumption::getMemoryHeldBytes);

    static Ranking of(String orderBy, int limit) {
        if (limit < 0) {
            throw Refusal.invalid("limit", "must not be negative.");
        }
        if (limit > LARGEST_LIMIT) {
            throw Refusal.overLimit("jobs a ranking", LARGEST_LIMIT);
        }
        return new Ranking(size(orderBy), limit == 0 ? DEFAULT_LIMIT : limit);
    }

    private static Comparator<Consumption> size(String orderBy) {
        return switch (orderBy.strip().toLowerCase(Locale.ROOT)) {
            case "", "accelerators" -> ACCELERATORS.thenComparing(CPU).thenComparing(MEMORY);
            case "cpu" -> CPU.thenComparing(ACCELERATORS).thenComparing(MEMORY);
            case "memory" -> MEMORY.thenComparing(ACCELERATORS).thenComparing(CPU);
            default ->
                throw Refusal.invalid(
                        "orderBy", "must be accelerators, cpu or memory, not " + Refusal.quote(orderBy) + ".");
        };
    }

    /** Jobs of one size go by pool and id, so that they keep their places from one call to the next. */
    List<JobConsumption> top(List<JobConsumption> jobs) {
        return jobs.stream()
                .sorted(comparing(JobConsumption::getConsumption, size.reversed())
                        .thenComparing(JobConsumption::getPool)
                        .thenComparing(JobConsumption::getJob))
                .limit(limit)
                .toList();
    }
}
