package io.tarn.cli.usage;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.GetJobUsageRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.jobs.JobName;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Output;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The work of {@code tarn job usage}. */
public record JobUsageReport(Session session, JobName name, Job job) {
    /** A job's use is stored apart from its state, and may be heard of this much later. */
    private static final Duration LAG = Duration.ofSeconds(5);

    private static final Duration PAUSE = Duration.ofMillis(250);

    public void print(Output output) {
        JobUsage usage = usage();
        output.print(
                session.shell(),
                usage,
                output.isJson()
                        ? List.of()
                        : new JobUsageView(job, usage, history(usage), Drawing.of(session.shell())).lines());
    }

    private JobUsage usage() {
        GetJobUsageRequest request = GetJobUsageRequest.newBuilder()
                .setProject(name.project())
                .setPool(name.pool())
                .setJob(name.id())
                .build();
        if (!job.hasStartTime() && job.getRuns() == 0 && !job.hasTasks()) {
            throw new Failure("Job " + name.id() + " has not run: it is " + job.getState() + ".");
        }
        Instant heard = Cells.instant(job.hasEndTime() ? job.getEndTime() : job.getStartTime())
                .plus(LAG);
        for (long left = LAG.dividedBy(PAUSE); left > 0 && now().isBefore(heard); left--) {
            Optional<JobUsage> current = Refusals.unless(Reason.NOT_FOUND, () -> fetch(request))
                    .filter(usage ->
                            !job.hasEndTime() || usage.getRunsList().stream().allMatch(JobUsage.Run::hasEndTime));
            if (current.isPresent()) {
                return current.get();
            }
            session.shell().sleep(PAUSE);
        }
        return fetch(request);
    }

    private JobUsage fetch(GetJobUsageRequest request) {
        return session.api().read(SizingServiceGrpc.getGetJobUsageMethod(), request);
    }

    /** The advice does not depend on it, and is shown even if this is refused. */
    private UsageHistory history(JobUsage usage) {
        if (job.hasTasks() || !usage.hasUsed()) {
            return UsageHistory.getDefaultInstance();
        }
        QueryPoolUsageRequest request = QueryPoolUsageRequest.newBuilder()
                .setProject(name.project())
                .setPool(name.pool())
                .setJob(name.id())
                .addAllMetric(List.of(
                        Metric.CPU_USED_MILLIS,
                        Metric.MEMORY_USED_BYTES,
                        Metric.ACCELERATOR_UTILIZATION_PERCENT,
                        Metric.ACCELERATOR_MEMORY_USED_BYTES))
                .setStatistic(Statistic.MAXIMUM)
                .build();
        try {
            return Refusals.unless(
                            Reason.NOT_FOUND,
                            () -> session.api().read(UsageServiceGrpc.getQueryPoolUsageMethod(), request))
                    .orElse(UsageHistory.getDefaultInstance());
        } catch (StatusRuntimeException refused) {
            session.shell()
                    .tell("Its use over time is left out. "
                            + Failure.of(refused).getMessage());
            return UsageHistory.getDefaultInstance();
        }
    }

    private Instant now() {
        return session.shell().clock().instant();
    }
}
