package io.tarn.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.GetIdleReportRequest;
import io.tarn.api.v1.IdleReport;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UsageCommandsTest extends CommandTest {
    private static final long GIB = 1L << 30;

    private final Job.Builder job = Job.newBuilder().setId("41").setRuns(1).setState(Job.State.SUCCEEDED);
    private final JobUsage.Builder usage = JobUsage.newBuilder();
    private final UsageHistory.Builder history = UsageHistory.newBuilder();

    @BeforeEach
    void answer() throws IOException {
        merge(usage, """
                {job: '41', name: 'fit', asked: {cpuMillis: 2000, memoryBytes: 68719476736, acceleratorMillis: 1000},
                 used: {duration: '7800s', cpuMillis: {minimum: 0, average: 1500, peak: 2000},
                        memoryBytes: {minimum: 1073741824, average: 8589934592, peak: 17179869184}},
                 advice: [{resource: 'CPU', verdict: 'KEEP', message: 'asked 2 CPUs, peak 2: keep it'},
                          {resource: 'MEMORY', verdict: 'LESS', message: 'asked 64 GiB, peak 16: ask 20'},
                          {resource: 'ACCELERATORS', message: 'no advice: it was not measured'}],
                 nextRequest: {cpu: '2', memory: '20Gi', gpu: '1'}, runsConsidered: 3,
                 saving: {amount: '3.25', currency: 'USD'}, hourlySaving: {amount: '1.50', currency: 'USD'}}""");
        merge(
                history,
                "{startTime: '1970-01-01T01:00:00Z', endTime: '1970-01-01T01:06:00Z', period: '60s', statistic: 'AVERAGE'}");
        UsageHistory.Series.Builder memory = history.addSeriesBuilder().setMetric(Metric.MEMORY_USED_BYTES);
        for (int minute : List.of(0, 1, 4)) {
            memory.addPointsBuilder()
                    .setTime(Timestamps.fromSeconds(3600 + 60L * minute))
                    .setValue(4.0 * GIB * minute);
        }
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> job.build());
        server.answer(SizingServiceGrpc.getGetJobUsageMethod(), request -> usage.build());
        server.answer(UsageServiceGrpc.getQueryPoolUsageMethod(), request -> history.build());
        server.answer(UsageServiceGrpc.getQueryProjectUsageMethod(), request -> history.build());
    }

    @Test
    void aJobsUseIsDrawnAgainstWhatItAskedFor() {
        assertThat(tarn("job usage 41").out()).isEqualTo("""
                Job 41 (fit): SUCCEEDED, measured for 2h10m.

                CPUs        asked      2        ########################################
                            minimum    0        ........................................
                            average    1.5      ##############################..........
                            peak       2        ########################################

                Memory      asked      64Gi     ########################################
                            minimum    1Gi      #.......................................
                            average    8Gi      #####...................................
                            peak       16Gi     ##########..............................
                            over time           |__  : |

                GPU use     asked      100%     ########################################
                            not measured

                GPU memory  not measured

                CPUs:        asked 2 CPUs, peak 2: keep it
                Memory:      asked 64 GiB, peak 16: ask 20
                GPUs:        no advice: it was not measured
                Based on:    3 measured runs
                Next time:   --cpus 2 --memory 20Gi --gpus 1
                Saving:      3.25 USD for a run this long (1.50 USD an hour on each node)
                """);
        assertThat(tarn("job usage 41 -o json").out()).contains("\"memory\": \"20Gi\"");
        assertThat(server.requests(QueryPoolUsageRequest.class))
                .map(QueryPoolUsageRequest::getJob)
                .containsExactly("41");
    }

    @Test
    void blocksAreDrawnOnlyInAUtf8LocaleAndANameSendsNoEscape() {
        usage.setName("\033[2Jfit");
        environment.put("LANG", "en_GB.UTF-8");
        assertThat(tarn("job usage 41").out())
                .contains("█████░░", "|▁▁  ▃ |", "\\u001b[2Jfit")
                .doesNotContain("\033");
        environment.put("LC_ALL", "C");
        assertThat(tarn("job usage 41").out()).isASCII();
    }

    @Test
    void theAdviceIsShownWithoutAHistoryAndSaysWhenItCostsMore() {
        server.answer(UsageServiceGrpc.getQueryPoolUsageMethod(), request -> {
            throw Refusal.invalid("startTime", "is too long ago.");
        });
        usage.getSavingBuilder().setAmount("-3.25");
        Result result = tarn("job usage 41");
        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).contains("Extra cost:   3.25 USD").doesNotContain("over time");
        assertThat(result.err()).contains("too long ago");
    }

    @Test
    void aJobThatHasJustEndedIsWaitedForAndAQueuedOneIsNot() {
        job.setEndTime(Timestamps.fromSeconds(now.get().getEpochSecond()));
        usage.addRunsBuilder();
        onSleep = () -> usage.setName("ended").getRunsBuilder(0).setEndTime(job.getEndTime());
        assertThat(tarn("job usage 41").out()).contains("(ended)");

        job.clearEndTime().clearRuns().setState(Job.State.QUEUED);
        assertThat(tarn("job usage 41").err()).contains("Job 41 has not run: it is QUEUED.");
    }

    @Test
    void aHistoryKeepsItsGaps() {
        assertThat(tarn("usage --user ada").out()).isEqualTo("""
                METRIC        LOWEST   MEAN      HIGHEST   OVER-TIME
                memory-used   0        6.666Gi   16Gi      |_:  # |

                The average of each 1m from 1970-01-01T01:00:00Z to 1970-01-01T01:06:00Z. A blank was not measured.
                """);
        assertThat(server.requests(QueryProjectUsageRequest.class).get(0).getUser())
                .isEqualTo("ada");
        assertThat(tarn("usage --points").out().lines())
                .containsExactly(
                        "TIME                   MEMORY-USED",
                        "1970-01-01T01:00:00Z   0",
                        "1970-01-01T01:01:00Z   4Gi",
                        "1970-01-01T01:04:00Z   16Gi");
        history.clearSeries();
        assertThat(tarn("usage").err()).startsWith("Nothing was measured from");
    }

    @Test
    void periodsThatShareAColumnKeepASpike() {
        history.setPeriod(Durations.fromSeconds(1))
                .getSeriesBuilder(0)
                .addPointsBuilder()
                .setTime(Timestamps.fromSeconds(3600 + 241))
                .setValue(1);
        assertThat(tarn("usage").out()).contains("|_     :" + " ".repeat(19) + "#" + " ".repeat(13) + "|");
    }

    @Test
    void theOptionsBecomeTheQueryInTheNodesPool() {
        server.pools("local", "training");
        server.answer(NodeServiceGrpc.getGetNodeMethod(), request -> {
            if (request.getPool().equals("local")) {
                throw Refusal.notFound("node", request.getNode());
            }
            return Node.getDefaultInstance();
        });
        tarn(
                "usage --node gpu-1 --accelerator * --metric accelerator-power,CPU_USED_MILLIS --since 2h --period 5m --statistic maximum");

        assertThat(server.requests(QueryPoolUsageRequest.class))
                .containsExactly(QueryPoolUsageRequest.newBuilder()
                        .setProject("default")
                        .setPool("training")
                        .setNode("gpu-1")
                        .setAccelerator("*")
                        .addMetric(Metric.ACCELERATOR_POWER_WATTS)
                        .addMetric(Metric.CPU_USED_MILLIS)
                        .setStartTime(Timestamps.fromSeconds(now.get().getEpochSecond() - 7200))
                        .setPeriod(Durations.fromSeconds(300))
                        .setStatistic(Statistic.MAXIMUM)
                        .build());
        assertThat(tarn("usage --node a --job 1").err()).contains("only one of");
        assertThat(tarn("usage --accelerator 0").err()).contains("needs --node");
        assertThat(tarn("usage --since 1h --start-time 2026-01-01T00:00Z").err())
                .contains("not both");
        assertThat(tarn("usage --metric heat").exitCode()).isEqualTo(2);
    }

    @Test
    void everyMetricHasAUnitThatCanBeShown() {
        for (Metric metric : Metric.values()) {
            if (metric != Metric.UNRECOGNIZED && metric != Metric.METRIC_UNSPECIFIED) {
                assertThat(Measure.of(metric).show(1000)).startsWith("1");
                assertThat(tarn("usage --help").out().replaceAll("\\s", "")).contains(HistoryViews.name(metric));
            }
        }
    }

    @Test
    void idleHoursAreListedWithTheirTotal() throws IOException {
        IdleReport.Builder report = IdleReport.newBuilder();
        merge(report, """
                {startTime: '2025-12-25T12:00:00Z', endTime: '2026-01-01T12:00:00Z',
                 total: {heldHours: 100, idleHours: 41.25, cost: {amount: '82.50', currency: 'USD'}},
                 rows: [{name: 'a\\u001bb', user: 'ada', heldHours: 48, idleHours: 40, unmeasuredHours: 0.5,
                         cost: {amount: '80.00', currency: 'USD'}}]}""");
        server.answer(SizingServiceGrpc.getGetIdleReportMethod(), request -> report.build());

        assertThat(tarn("pool idle --group-by name --limit 1").out()).isEqualTo("""
                NAME       USER   HELD-HOURS   IDLE-HOURS   UNMEASURED-HOURS   IDLE-COST
                a\\u001bb   ada    48           40           0.5                80.00 USD

                Pool local from 2025-12-25T12:00:00Z to 2026-01-01T12:00:00Z: 41.3 of 100 held GPU hours were idle, worth 82.50 USD.
                """);
        GetIdleReportRequest asked = server.requests(GetIdleReportRequest.class).get(0);
        assertThat(asked.getGroupBy()).isEqualTo(GetIdleReportRequest.GroupBy.NAME);
        assertThat(asked.getLimit()).isEqualTo(1);
        report.clearRows();
        assertThat(tarn("pool idle training").err()).startsWith("No job held a GPU in pool training");
    }

    private static void merge(Message.Builder message, String json) throws IOException {
        JsonFormat.parser().merge(json, message);
    }
}
