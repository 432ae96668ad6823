package io.tarn.cli.replay;

import io.tarn.cli.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** The packing test of Weng et al., "Beware of Fragmentation": a {@link Fill} with more than fits, once for each seed. */
final class SeededFills {
    static final int DEMAND_PERCENT = 130;
    private static final int MOST_JOBS = 1_000_000;

    /** The JSON's own shape: means over the seeds, and then each seed's own. */
    record Summary(
            String policy,
            double gpuPercent,
            double lowestGpuPercent,
            double highestGpuPercent,
            double eightGpuJobs,
            double eightGpuJobsPlaced,
            List<Fill.Summary> runs) {}

    private SeededFills() {}

    static Summary run(List<TraceNode> nodes, List<TraceJob> jobs, Policy policy, long firstSeed, int seeds) {
        long goal = ReplayedPool.capacity(nodes).acceleratorMillis() * DEMAND_PERCENT / 100;
        if (goal == 0 || asked(jobs) == 0) {
            throw new Failure("The seeded test measures how GPUs fill, and no "
                    + (goal == 0 ? "node has" : "job asks for") + " any. Use --fill or --timed.");
        }
        if ((double) goal / asked(jobs) * jobs.size() > MOST_JOBS) {
            throw new Failure("It would take more than " + MOST_JOBS + " of these jobs to ask for " + DEMAND_PERCENT
                    + "% of the GPUs. Use fewer nodes.");
        }
        List<Fill.Summary> runs = LongStream.range(firstSeed, firstSeed + seeds)
                .parallel()
                .mapToObj(seed ->
                        Fill.run(nodes, workload(jobs, goal, seed), policy).summary())
                .toList();
        DoubleSummaryStatistics allocated =
                runs.stream().mapToDouble(Fill.Summary::gpuPercent).summaryStatistics();
        return new Summary(
                policy.label(),
                Figures.rounded(allocated.getAverage()),
                allocated.getMin(),
                allocated.getMax(),
                mean(runs, run -> (double) run.eightGpuJobs()),
                mean(runs, run -> (double) run.eightGpuJobsPlaced()),
                runs);
    }

    /** The jobs shuffled, and then cut, or lengthened with random copies, to just within the goal. */
    static List<TraceJob> workload(List<TraceJob> jobs, long goalMillis, long seed) {
        Random random = new Random(seed);
        List<TraceJob> workload = new ArrayList<>(jobs);
        Collections.shuffle(workload, random);
        long asked = asked(jobs);
        if (asked > goalMillis) {
            while (asked > goalMillis) {
                asked -= workload.remove(workload.size() - 1).demand().acceleratorMillis();
            }
            return workload;
        }
        while (true) {
            TraceJob copy = jobs.get(random.nextInt(jobs.size()));
            asked += copy.demand().acceleratorMillis();
            if (asked > goalMillis) {
                return workload;
            }
            workload.add(copy);
        }
    }

    private static long asked(List<TraceJob> jobs) {
        return jobs.stream().mapToLong(job -> job.demand().acceleratorMillis()).sum();
    }

    private static double mean(List<Fill.Summary> runs, ToDoubleFunction<Fill.Summary> figure) {
        return Figures.rounded(runs.stream().mapToDouble(figure).average().orElseThrow());
    }
}
