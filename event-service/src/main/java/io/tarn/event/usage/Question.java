package io.tarn.event.usage;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.Statistic;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A query of the history that makes sense.
 *
 * @param metrics empty for all that there are
 */
@Rule
record Question(
        String project,
        Subject subject,
        String accelerator,
        List<Metric> metrics,
        OptionalLong start,
        OptionalLong end,
        OptionalLong period,
        Statistic statistic) {
    private static final Duration LONGEST_PERIOD = Duration.ofDays(3_660);
    private static final long YEAR_3000 = 32_503_680_000L;
    private static final List<Metric> OF_RUNS = List.of(
            Metric.CPU_USED_MILLIS,
            Metric.CPU_HELD_MILLIS,
            Metric.MEMORY_USED_BYTES,
            Metric.MEMORY_HELD_BYTES,
            Metric.ACCELERATOR_UTILIZATION_PERCENT,
            Metric.ACCELERATOR_MEMORY_USED_BYTES,
            Metric.ACCELERATOR_HELD_MILLIS);
    private static final List<Metric> OF_DEVICES = List.of(
            Metric.ACCELERATOR_UTILIZATION_PERCENT,
            Metric.ACCELERATOR_MEMORY_USED_BYTES,
            Metric.ACCELERATOR_HELD_MILLIS,
            Metric.ACCELERATOR_TEMPERATURE_CELSIUS,
            Metric.ACCELERATOR_POWER_WATTS);

    static Question of(QueryProjectUsageRequest request) {
        QueryPoolUsageRequest.Builder same = QueryPoolUsageRequest.newBuilder()
                .setProject(request.getProject())
                .setUser(request.getUser())
                .addAllMetric(request.getMetricList())
                .setStatistic(request.getStatistic());
        if (request.hasStartTime()) {
            same.setStartTime(request.getStartTime());
        }
        if (request.hasEndTime()) {
            same.setEndTime(request.getEndTime());
        }
        if (request.hasPeriod()) {
            same.setPeriod(request.getPeriod());
        }
        return of(same.build(), "");
    }

    static Question of(QueryPoolUsageRequest request, String poolId) {
        Subject subject = subject(request, poolId);
        List<Metric> metrics = request.getMetricList().stream().distinct().toList();
        if (!request.getAccelerator().isEmpty()) {
            if (!subject.isNode()) {
                throw Refusal.invalid("accelerator", "needs a node.");
            }
            requireAmong(metrics, OF_DEVICES, "a device");
        } else if (subject.isOfRuns()) {
            requireAmong(metrics, OF_RUNS, "a user or a job");
        } else {
            requireAmong(metrics, Values.METRICS, "anything");
        }
        return new Question(
                request.getProject(),
                subject,
                request.getAccelerator(),
                metrics,
                request.hasStartTime() ? seconds("startTime", request.getStartTime()) : OptionalLong.empty(),
                request.hasEndTime() ? seconds("endTime", request.getEndTime()) : OptionalLong.empty(),
                request.hasPeriod() ? period(request.getPeriod()) : OptionalLong.empty(),
                request.getStatistic() == Statistic.STATISTIC_UNSPECIFIED ? Statistic.AVERAGE : request.getStatistic());
    }

    boolean wants(Block.Column column) {
        Device device = column.device();
        boolean itsDevice = device.equals(Device.NONE)
                ? accelerator.isEmpty()
                : accelerator.equals("*")
                        || accelerator.equals(device.name())
                        || accelerator.equals(Integer.toString(device.index()));
        return itsDevice && (metrics.isEmpty() || metrics.contains(column.metric()));
    }

    private static Subject subject(QueryPoolUsageRequest request, String poolId) {
        List<Subject> named = Stream.of(
                        Subject.node(poolId, request.getNode()),
                        Subject.user(poolId, request.getUser()),
                        Subject.job(poolId, request.getJob()))
                .filter(subject -> !subject.name().isEmpty())
                .toList();
        if (named.size() > 1) {
            throw Refusal.invalid("node", "cannot be combined with user or job, nor they with each other.");
        }
        return named.isEmpty() ? Subject.whole(poolId) : named.get(0);
    }

    private static void requireAmong(List<Metric> asked, List<Metric> kept, String subject) {
        for (Metric metric : asked) {
            if (!kept.contains(metric)) {
                throw Refusal.invalid("metric", metric + " is not kept for " + subject + ". These are: " + kept + ".");
            }
        }
    }

    private static OptionalLong seconds(String field, Timestamp time) {
        if (!Timestamps.isValid(time) || time.getSeconds() < 0 || time.getSeconds() >= YEAR_3000) {
            throw Refusal.invalid(field, "must be a time in the years 1970 to 2999.");
        }
        return OptionalLong.of(time.getSeconds());
    }

    private static OptionalLong period(com.google.protobuf.Duration asked) {
        Duration period = Times.checked("period", asked, LONGEST_PERIOD);
        if (!period.equals(Duration.ofSeconds(period.toSeconds()))) {
            throw Refusal.invalid("period", "must be a multiple of 15s.");
        }
        return OptionalLong.of(period.toSeconds());
    }
}
