package io.tarn.event.sizing;

import static io.tarn.event.sizing.Usages.GIB;
import static io.tarn.event.sizing.Usages.device;
import static io.tarn.event.sizing.Usages.used;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.GetIdleReportRequest;
import io.tarn.api.v1.GetIdleReportRequest.GroupBy;
import io.tarn.api.v1.GetJobUsageRequest;
import io.tarn.api.v1.IdleReport;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.event.usage.LatestReadings;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The nodes have 64 CPUs, 512 GiB and 8 GPUs, and cost 16.00 an hour. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class SizingTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    @Inject
    RunRecorder recorder;

    @Inject
    LatestReadings readings;

    @Inject
    Clock clock;

    private final String poolId = UUID.randomUUID().toString();
    private final String project = TestServers.uniqueName("lab");
    private final String flavor = TestServers.uniqueName("a100");
    private Instant now;
    private ServiceProbe probe;
    private SizingServiceGrpc.SizingServiceBlockingStub sizing;

    @BeforeEach
    void makeAPool() {
        now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        probe = ServiceProbe.of(url);
        sizing = SizingServiceGrpc.newBlockingStub(probe.as(TestServers.shared().platformAdminToken()));
        record(price(Flavor.newBuilder().setName(flavor).setHourlyPrice("16.00").setMonthlyPrice("1.00")));
        probe.tell(
                poolId,
                PoolChanged.newBuilder()
                        .setPool(Pool.newBuilder()
                                .setId(poolId)
                                .setProject(project)
                                .setName("train")));
        until(() -> idle(report()), report -> report.getRowsCount() == 0);
    }

    @Test
    void aRunIsPutTogetherFromBothTopicsAndPriced() {
        RunAssigned.Builder run = assigned("1", "fit", "ada", 1000).setFlavor(flavor + "-monthly");
        probe.tell(price(Flavor.newBuilder().setName(flavor + "-monthly").setMonthlyPrice("11680.00")));
        life(run, 3, 1, used(7200, 900, 11.2 * GIB).addAccelerators(device(0, 0).setIdleSeconds(3600)))
                .forEach(probe::tell);

        JobUsage usage = until(() -> usage("1"), heard -> heard.hasUsed() && heard.hasSaving());
        assertThat(usage.getAdviceList())
                .map(JobUsage.Advice::getMessage)
                .containsExactly(
                        "asked 8 CPUs, peak 0.9: ask 1",
                        "asked 64 GiB, peak 11.2: ask 14",
                        "held a GPU and never used it: ask none");
        assertThat(usage.getNextRequest().getMemory()).isEqualTo("14Gi");
        assertThat(usage.getRuns(0).getNode()).isEqualTo("gpu-1");
        // From an eighth of the node to 14 of its 512 GiB, for two hours.
        assertThat(usage.getSaving().getAmount()).isEqualTo("3.13");
        assertThat(usage.getHourlySaving().getAmount()).isEqualTo("1.56");
    }

    @Test
    void theEventsMayComeInAnyOrderAndARunWithNoAssignmentIsNotKnown() {
        List<Event<?>> life = life(assigned("1", "", "ada", 1000), 2, 1, used(3600, 900, GIB));
        record(life.get(2));
        record(life.get(1), life.get(1));
        assertThat(reasonOf(() -> usage("1"))).isEqualTo(Reason.NOT_FOUND);
        assertThat(idle(report()).getRowsList()).isEmpty();

        record(life.get(0));
        assertThat(usage("1").getAdvice(1).getMessage()).isEqualTo("asked 64 GiB, peak 1: ask 1.25");
        assertThat(usage("1").getRuns(0).getStartTime()).isEqualTo(ago(2));
    }

    @Test
    void onlyRunsOfTheSameNameUserAndProjectCount() {
        RunAssigned.Builder elsewhere = assigned("5", "fit", "ada", 0);
        elsewhere.getSpecBuilder().setProject(project + "-other");
        record(life(assigned("1", "fit", "ada", 0), 9, 8, used(3600, 900, 20 * GIB)));
        record(life(assigned("2", "fit", "bob", 0), 9, 8, used(3600, 900, 40 * GIB)));
        record(life(assigned("3", "", "ada", 0), 9, 8, used(3600, 900, 40 * GIB)));
        record(life(assigned("4", "eval", "ada", 0), 9, 8, used(3600, 900, 40 * GIB)));
        record(life(elsewhere, 9, 8, used(3600, 900, 40 * GIB)));
        record(life(assigned("6", "fit", "ada", 0), 2, 1, used(3600, 900, 5 * GIB)));
        record(life(assigned("7", "", "ada", 0).setFlavor("unpriced"), 2, 1, used(3600, 900, 5 * GIB)));

        assertThat(usage("6").getNextRequest().getMemory()).isEqualTo("24Gi");
        assertThat(usage("6").getRunsConsidered()).isEqualTo(2);
        assertThat(usage("6").getUsed().getMemoryBytes().getPeak()).isEqualTo(5.0 * GIB);
        assertThat(usage("7").getNextRequest().getMemory()).isEqualTo("6Gi");
        assertThat(usage("7").hasSaving()).isFalse();
    }

    @Test
    void aLargeArraysOldestPeakIsNotMissed() {
        List<Event<?>> events = new ArrayList<>();
        for (int task = 0; task < 1100; task++) {
            RunAssigned.Builder run = assigned("1_" + task, "", "ada", 0).setArrayId(id("1"));
            events.addAll(
                    task == 0 ? life(run, 3, 2, used(3600, 900, 40 * GIB)) : life(run, 2, 1, used(3600, 900, GIB)));
        }
        record(events);

        JobUsage array = usage("1");
        assertThat(array.getRunsCount()).isEqualTo(100);
        assertThat(array.getUsed().getMemoryBytes().getPeak()).isEqualTo(40.0 * GIB);
        assertThat(array.getNextRequest().getMemory()).isEqualTo("48Gi");
        assertThat(array.getSaving().getAmount()).isEqualTo("550.00");
        assertThat(usage("1_7").getNextRequest()).isEqualTo(array.getNextRequest());
        assertThat(usage("1_7").getRunsCount()).isEqualTo(1);
    }

    @Test
    void anExclusiveJobLeavesIdleTheAcceleratorsThatItDidNotAskFor() {
        record(life(assigned("1", "prep", "ada", 0).setExclusive(true), 5, 4, used(3600, 900, GIB)));
        record(life(assigned("2", "fit", "ada", 2000).setExclusive(true), 5, 4, idling(1800)));
        RunAssigned.Builder withoutAny = assigned("3", "sort", "ada", 0).setExclusive(true);
        withoutAny.getCapacityBuilder().clearAccelerators();
        record(life(withoutAny, 5, 4, used(3600, 900, GIB)));

        assertThat(idle(report()).getRowsList())
                .map(
                        IdleReport.Row::getJob,
                        row -> tenths(row.getHeldHours()),
                        row -> tenths(row.getIdleHours()),
                        row -> tenths(row.getUnmeasuredHours()),
                        row -> row.getCost().getAmount())
                .containsExactly(tuple(id("1"), 8.0, 8.0, 0.0, "16.00"), tuple(id("2"), 8.0, 6.5, 1.0, "13.00"));
    }

    @Test
    void idleHoursAreRankedByCostAndRunningJobsCount() {
        record(price(Flavor.newBuilder().setName(flavor + "-cheap").setHourlyPrice("0.80")));
        record(life(assigned("1", "fit", "ada", 2000), 5, 4, idling(3600, 1800)));
        record(life(
                assigned("2", "fit", "ada", 4000).setFlavor(flavor + "-cheap"), 5, 4, idling(3600, 3600, 3600, 3600)));
        record(life(assigned("3", "eval", "bob", 500), 5, 3, idling(3600)));
        record(life(assigned("4", "prep", "bob", 0), 5, 4, used(3600, 900, GIB)));
        record(life(assigned("5", "notebook", "bob", 1000), 3, 0, idling()).subList(0, 2));
        NodeMeasured.Builder measured =
                NodeMeasured.newBuilder().setPoolId(poolId).setNodeId(poolId);
        measured.getReadingBuilder()
                .setProject(project)
                .getReadingBuilder()
                .setTime(ago(0))
                .addRunsBuilder()
                .setRunId(id("5") + "-1")
                .setSoFar(used(7200, 10, GIB)
                        .addAccelerators(device(0, 0).setMeasuredSeconds(7200).setIdleSeconds(7200)));
        readings.take(measured.build());

        IdleReport report = idle(report());
        assertThat(report.getRowsList())
                .map(
                        IdleReport.Row::getJob,
                        row -> tenths(row.getHeldHours()),
                        row -> tenths(row.getIdleHours()),
                        row -> tenths(row.getUnmeasuredHours()),
                        row -> row.getCost().getAmount())
                .containsExactly(
                        tuple(id("5"), 3.0, 2.0, 1.0, "4.00"),
                        tuple(id("1"), 2.0, 1.5, 0.0, "3.00"),
                        tuple(id("3"), 1.0, 0.5, 0.5, "1.00"),
                        tuple(id("2"), 4.0, 4.0, 0.0, "0.40"));
        assertThat(usage("5").getAdvice(2).getMessage()).isEqualTo("no advice: it is still running");
        assertThat(usage("5").getUsed().getMemoryBytes().getPeak()).isEqualTo((double) GIB);

        IdleReport first = idle(report().setGroupBy(GroupBy.USER).setLimit(1));
        assertThat(first.getRowsList()).map(IdleReport.Row::getUser).containsExactly("bob");
        assertThat(first.getTotal().getCost().getAmount()).isEqualTo("8.40");
        assertThat(idle(report().setGroupBy(GroupBy.NAME)).getRowsList())
                .map(IdleReport.Row::getName)
                .containsExactly("notebook", "fit", "eval");
        assertThat(idle(report().setStartTime(ago(4)).setEndTime(ago(3))).getRowsList())
                .map(IdleReport.Row::getJob, IdleReport.Row::getIdleHours)
                .containsExactly(tuple(id("3"), 0.25));
    }

    @Test
    void aBadSpanOrLimitIsRefused() {
        for (GetIdleReportRequest.Builder bad : List.of(
                report().setStartTime(ago(1)).setEndTime(ago(2)),
                report().setEndTime(Timestamp.newBuilder().setSeconds(Long.MAX_VALUE)),
                report().setLimit(1001),
                report().setLimit(-1))) {
            assertThat(reasonOf(() -> idle(bad))).isEqualTo(Reason.INVALID_ARGUMENT);
        }
        assertThat(idle(report().setStartTime(Timestamps.MIN_VALUE).setEndTime(Timestamps.MAX_VALUE))
                        .getRowsList())
                .isEmpty();
    }

    @Test
    void aRunIsForgottenNinetyDaysAfterItsEndAndNotBefore() {
        record(life(assigned("1", "", "ada", 0), 24 * 92, 24 * 91, used(3600, 900, GIB)));
        record(life(assigned("2", "", "ada", 0), 24 * 92, 24 * 89, used(3600, 900, GIB)));
        record(life(assigned("3", "", "ada", 0), 24 * 92, 0, used(3600, 900, GIB))
                .subList(0, 2));
        database.transact(recorder::prune).await().indefinitely();

        assertThat(reasonOf(() -> usage("1"))).isEqualTo(Reason.NOT_FOUND);
        assertThat(usage("2").getRunsCount()).isEqualTo(1);
        assertThat(usage("3").getRunsCount()).isEqualTo(1);
    }

    private RunAssigned.Builder assigned(String job, String name, String user, int acceleratorMillis) {
        RunAssigned.Builder run = RunAssigned.newBuilder()
                .setPoolId(poolId)
                .setJobName(name)
                .setNode("gpu-1")
                .setFlavor(flavor)
                .setCapacity(Size.newBuilder()
                        .setCpuMillis(64_000)
                        .setMemoryBytes(512 * GIB)
                        .setAccelerators(8));
        run.getSpecBuilder()
                .setJobId(id(job))
                .setRunId(id(job) + "-1")
                .setNumber(1)
                .setProject(project)
                .setUserId(user)
                .setUser(user)
                .setCpuMillis(8000)
                .setMemoryBytes(64 * GIB)
                .setAcceleratorShare(Math.min(acceleratorMillis, 1000))
                .addAllAcceleratorIndexes(IntStream.range(0, (acceleratorMillis + 999) / 1000)
                        .boxed()
                        .toList());
        return run;
    }

    /** Assigned, started and ended. */
    private List<Event<?>> life(RunAssigned.Builder run, int startHoursAgo, int endHoursAgo, RunUsage.Builder used) {
        String job = run.getSpec().getJobId();
        String id = run.getSpec().getRunId();
        return List.of(
                event(run, startHoursAgo),
                event(RunStarted.newBuilder().setPoolId(poolId).setJobId(job).setRunId(id), startHoursAgo),
                event(
                        RunEnded.newBuilder()
                                .setPoolId(poolId)
                                .setJobId(job)
                                .setRunId(id)
                                .setCause(RunEnded.Cause.EXITED)
                                .setExitCode(0)
                                .setUsage(used),
                        endHoursAgo));
    }

    private static RunUsage.Builder idling(int... secondsOfEachDevice) {
        RunUsage.Builder used = used(3600, 900, GIB);
        IntStream.of(secondsOfEachDevice)
                .forEach(idle -> used.addAccelerators(device(50, GIB).setIdleSeconds(idle)));
        return used;
    }

    private Event<?> price(Flavor.Builder priced) {
        FlavorChanged change =
                FlavorChanged.newBuilder().setFlavor(priced.setCurrency("USD")).build();
        return Event.of(priced.getName(), change, Trace.start(), now);
    }

    private Event<?> event(Message.Builder payload, int hoursAgo) {
        return Event.of(poolId, payload.build(), Trace.start(), Times.fromProto(ago(hoursAgo)));
    }

    private void record(Event<?>... events) {
        record(List.of(events));
    }

    /** As one batch of the inbox's, which fixes the order. */
    private void record(List<Event<?>> events) {
        database.transact(transaction -> recorder.record(transaction, events))
                .await()
                .indefinitely();
    }

    private String id(String job) {
        return project + "-" + job;
    }

    private Timestamp ago(int hours) {
        return Times.toProto(now.minus(Duration.ofHours(hours)));
    }

    private JobUsage usage(String job) {
        return sizing.getJobUsage(GetJobUsageRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(id(job))
                .build());
    }

    private GetIdleReportRequest.Builder report() {
        return GetIdleReportRequest.newBuilder().setProject(project).setPool("train");
    }

    private IdleReport idle(GetIdleReportRequest.Builder request) {
        return sizing.getIdleReport(request.build());
    }

    private static double tenths(double hours) {
        return Math.round(hours * 10) / 10.0;
    }
}
