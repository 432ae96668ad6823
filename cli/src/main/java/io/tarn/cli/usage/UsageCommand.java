package io.tarn.cli.usage;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "usage",
        description = {
            "Show what was really used over time: by the project, a pool, a node, a device, a user or a job.",
            "By default the last hour; for a job, its runs."
        },
        footer = {
            "%nExamples:",
            "  tarn usage --pool training --since 7d --metric accelerator-utilization",
            "  tarn usage --node gpu-1 --accelerator '*' --statistic maximum",
            "  tarn usage --job 41 --metric memory-used --period 1m --points"
        })
public final class UsageCommand implements Runnable {
    private final Session session;

    @Mixin
    private final PoolChoice pools = new PoolChoice();

    @Option(names = "--node", paramLabel = "NODE", description = "Of one node.")
    private String node = "";

    @Option(
            names = "--accelerator",
            paramLabel = "DEVICE",
            description = "With --node: an index or a UUID, or '*' for each of its devices.")
    private String accelerator = "";

    @Option(names = "--user", paramLabel = "USER", description = "Of one user's jobs.")
    private String user = "";

    @Option(names = "--job", paramLabel = "JOB", description = "Of one job.")
    private String job = "";

    @Option(
            names = "--metric",
            paramLabel = "METRIC",
            split = ",",
            converter = Metrics.class,
            description =
                    "Only these: cpu-used, cpu-held, cpu-total, memory-used, memory-held, memory-total, disk-used,"
                            + " accelerator-utilization, accelerator-memory-used, accelerator-held, accelerator-total,"
                            + " accelerator-temperature, accelerator-power.")
    private List<Metric> metrics = new ArrayList<>();

    @Mixin
    private final Span span = new Span();

    @Option(
            names = "--period",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The length of one point, such as 5m or 1h (default the shortest that is kept and fits).")
    private @Nullable Duration period;

    @Option(
            names = "--statistic",
            paramLabel = "WHICH",
            converter = Statistics.class,
            description = "Of each period: average (the default), minimum or maximum.")
    private Statistic statistic = Statistic.STATISTIC_UNSPECIFIED;

    @Option(names = "--points", description = "List every point, in place of the charts.")
    private boolean points;

    @Mixin
    private final Output output = new Output();

    public UsageCommand(Session session) {
        this.session = session;
    }

    static final class Statistics extends Converters.Choice<Statistic> {
        Statistics() {
            super(Statistic.class);
        }
    }

    /** By the API's name, with or without its unit. */
    static final class Metrics implements ITypeConverter<Metric> {
        private final Converters.Choice<Metric> withUnit = new Converters.Choice<>(Metric.class) {};

        @Override
        public Metric convert(String text) {
            return Stream.of(Metric.values())
                    .filter(metric -> metric != Metric.UNRECOGNIZED && metric != Metric.METRIC_UNSPECIFIED)
                    .filter(metric -> HistoryViews.name(metric)
                            .equalsIgnoreCase(text.strip().replace('_', '-')))
                    .findFirst()
                    .orElseGet(() -> withUnit.convert(text));
        }
    }

    @Override
    public void run() {
        if (Stream.of(node, user, job).filter(subject -> !subject.isEmpty()).count() > 1) {
            throw Failure.usage("Give only one of --node, --user and --job.");
        }
        if (!accelerator.isEmpty() && node.isEmpty()) {
            throw Failure.usage("--accelerator needs --node.");
        }
        UsageHistory history = query();
        if (output.isJson()) {
            output.print(session.shell(), history, List.of());
        } else if (history.getSeriesList().stream().allMatch(series -> series.getPointsCount() == 0)) {
            session.shell().tell("Nothing was measured " + HistoryViews.span(history) + ".");
        } else {
            output.print(
                    session.shell(),
                    history,
                    points ? HistoryViews.points(history) : HistoryViews.charts(history, Drawing.of(session.shell())));
        }
    }

    private UsageHistory query() {
        QueryProjectUsageRequest.Builder common = QueryProjectUsageRequest.newBuilder()
                .setUser(user)
                .addAllMetric(metrics)
                .setStatistic(statistic);
        span.start(session.shell().clock()).ifPresent(common::setStartTime);
        span.end().ifPresent(common::setEndTime);
        if (period != null) {
            common.setPeriod(Durations.fromSeconds(period.toSeconds()));
        }
        common.setProject(session.project());
        Optional<String> pool = pools.named().or(this::poolOfSubject);
        if (pool.isEmpty()) {
            return session.api().read(UsageServiceGrpc.getQueryProjectUsageMethod(), common.build());
        }
        QueryPoolUsageRequest.Builder request = QueryPoolUsageRequest.newBuilder()
                .setPool(pool.get())
                .setNode(node)
                .setAccelerator(accelerator)
                .setJob(job);
        common.getAllFields()
                .forEach((field, value) -> request.setField(
                        QueryPoolUsageRequest.getDescriptor().findFieldByName(field.getName()), value));
        return session.api().read(UsageServiceGrpc.getQueryPoolUsageMethod(), request.build());
    }

    private Optional<String> poolOfSubject() {
        if (!job.isEmpty()) {
            GetJobRequest.Builder request =
                    GetJobRequest.newBuilder().setProject(session.project()).setJob(job);
            return Optional.of(pools.find(session, "job", job, pool -> {
                session.api()
                        .read(
                                JobServiceGrpc.getGetJobMethod(),
                                request.setPool(pool).build());
                return pool;
            }));
        }
        if (!node.isEmpty()) {
            GetNodeRequest.Builder request =
                    GetNodeRequest.newBuilder().setProject(session.project()).setNode(node);
            return Optional.of(pools.find(session, "node", node, pool -> {
                session.api()
                        .read(
                                NodeServiceGrpc.getGetNodeMethod(),
                                request.setPool(pool).build());
                return pool;
            }));
        }
        return Optional.empty();
    }
}
