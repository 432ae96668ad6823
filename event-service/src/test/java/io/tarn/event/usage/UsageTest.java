package io.tarn.event.usage;

import static io.tarn.api.v1.Metric.ACCELERATOR_POWER_WATTS;
import static io.tarn.api.v1.Metric.ACCELERATOR_UTILIZATION_PERCENT;
import static io.tarn.api.v1.Metric.CPU_HELD_MILLIS;
import static io.tarn.api.v1.Metric.CPU_USED_MILLIS;
import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.ListReadingsRequest;
import io.tarn.api.v1.ListReadingsResponse;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test lives on a day of its own, long ago, so that it can skip ahead without its token expiring. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class UsageTest {
    private static final long DAY = 86_400;
    private static final AtomicInteger TESTS = new AtomicInteger();

    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    @Inject
    MeterRegistry metrics;

    @Inject
    RollUps rollUps;

    @Inject
    Intake intake;

    @Inject
    DataSource database;

    private final String project = TestServers.uniqueName("lab");
    private long day;
    private ServiceProbe probe;
    private UsageServiceGrpc.UsageServiceBlockingStub usage;
    private Pool.Builder pool;

    @BeforeEach
    void makeAPool() {
        day = (1_000 + 1_000L * TESTS.incrementAndGet()) * DAY;
        probe = ServiceProbe.of(url);
        usage = UsageServiceGrpc.newBlockingStub(probe.as(TestServers.shared().platformAdminToken()));
        pool = pool("train");
        at(50);
        // Waits out a pruning that began by the real time.
        rollUps.prune();
    }

    @AfterEach
    void restoreTheClock() {
        clock.reset();
    }

    @Test
    void aTotalsMaximumIsThePeakOfTheSumInEveryTierBeforeAndAfterItIsRolledUp() {
        Pool.Builder other = pool("serve");
        send(
                pool,
                Readings.running("a", day + 1, "gang", "ada", 900),
                Readings.running("b", day + 14, "gang", "ada", 100));
        send(
                pool,
                Readings.running("a", day + 16, "gang", "ada", 200),
                Readings.running("b", day + 29, "solo", "bob", 600));
        send(other, Readings.running("c", day + 20, "far", "ada", 1_000));

        for (long now : List.of(60L, 100L, 4_000L, DAY + 600)) {
            at(now);
            rollUps.rollUpAllDue();
            eventually(() -> assertThat(points(cpu(15))).isEqualTo("0=1000 15=800"));
            for (long period : List.of(60L, 300L, 3_600L)) {
                assertThat(points(cpu(period))).isEqualTo("0=900");
                assertThat(points(cpu(period).setStatistic(Statistic.MINIMUM))).isEqualTo("0=800");
                assertThat(points(peak(period))).isEqualTo("0=1000");
                assertThat(points(peak(period).setNode("b"))).isEqualTo("0=600");
                assertThat(points(peak(period).setJob("gang"))).isEqualTo("0=1000");
                assertThat(points(cpu(period).setUser("ada"))).isEqualTo("0=600");
                assertThat(projectsPeak(period, "")).isEqualTo("0=1800");
                assertThat(projectsPeak(period, "ada")).isEqualTo("0=1200");
            }
        }
        assertThat(count("usage_due")).isZero();
    }

    @Test
    void aRepeatChangesNothingALateReadingIsAddedAndAGapStaysAGap() {
        NodeReading.Builder first = Readings.running("a", day + 1, "job", "ada", 100);
        send(pool, first, first, Readings.running("a", day + 46, "job", "ada", 300));
        at(3_900);
        rollUps.rollUpAllDue();

        at(3_000);
        send(pool, first, Readings.running("b", day + 2, "job", "ada", 50));

        for (long now : List.of(3_000L, 2 * DAY)) {
            at(now);
            eventually(() -> assertThat(points(cpu(15))).isEqualTo("0=150 45=300"));
            assertThat(points(cpu(3_600))).isEqualTo("0=225");
            rollUps.rollUpAllDue();
            assertThat(points(cpu(3_600))).isEqualTo("0=225");
        }
    }

    @Test
    void aSlotShowsOnlyOnceEveryNodeHasHadTimeToReport() {
        send(
                pool,
                Readings.running("a", day + 16, "job", "ada", 100),
                Readings.running("a", day + 31, "job", "ada", 200));

        eventually(() -> assertThat(points(cpu(15))).isEqualTo("15=100"));
        at(60);
        assertThat(points(cpu(15))).isEqualTo("15=100 30=200");
    }

    @Test
    void whatCannotBeUsedIsCountedAndHoldsNothingUp() {
        List<Counter> drops = List.of("late", "unusable", "lost").stream()
                .map(reason -> metrics.counter("tarn.usage.dropped", "reason", reason))
                .toList();
        List<Double> before = drops.stream().map(Counter::count).toList();
        ProducerRecord<String, byte[]> sound = probe.toRecord(event(pool, Readings.of("a", day)));

        probe.send(new ProducerRecord<>(sound.topic(), null, sound.key(), new byte[] {-1}, sound.headers()));
        probe.tell(event(pool, Readings.running("a", day - 7_200, "job", "ada", 1)));
        probe.tell(event(pool, Readings.running("a", day + 7_200, "job", "ada", 1)));
        send(pool, Readings.running("a", day, "job", "ada", 100));

        eventually(() -> assertThat(points(cpu(15))).isEqualTo("0=100"));
        eventually(() -> assertThat(drops)
                .map(Counter::count)
                .isEqualTo(before.stream().map(count -> count + 1).toList()));
    }

    @Test
    void readingsThatCannotBeStoredYetHoldUpNoEventAndAreReadAgain() {
        rollUps.rollUpAllDue();
        String waiting = " from pg_locks where not granted and relation = 'usage_sample'::regclass"
                + " and database = (select oid from pg_database where datname = current_database())";

        Sql.transact(database, sql -> {
            sql.execute("lock table usage_sample");
            probe.tell(event(pool, Readings.running("a", day, "job", "ada", 100)));
            eventually(() ->
                    assertThat(sql.list(Integer.class, "select pid" + waiting)).isNotEmpty());
            pool("made-meanwhile");
            assertThat(nodes(listing())).containsExactly("a");
            return sql.execute("select pg_cancel_backend(pid)" + waiting);
        });

        eventually(() -> assertThat(points(cpu(15))).isEqualTo("0=100"));
    }

    @Test
    void aDeviceIsFollowedByItsUuidAndWhatItDoesNotKnowHasNoSeries() {
        NodeReading.Builder before = Readings.of("a", day);
        Readings.device(before, 0, "GPU-x").setUtilizationPercent(10);
        Readings.device(before, 1, "GPU-y").setUtilizationPercent(20.25);
        NodeReading.Builder after = Readings.of("a", day + 15);
        Readings.device(after, 0, "GPU-y").setUtilizationPercent(30);
        send(pool, before, after);
        QueryPoolUsageRequest.Builder query = cpu(15).clearMetric()
                .setNode("a")
                .addMetric(ACCELERATOR_UTILIZATION_PERCENT)
                .addMetric(ACCELERATOR_POWER_WATTS);

        for (long now : List.of(60L, 100L)) {
            at(now);
            rollUps.rollUpAllDue();
            eventually(() -> assertThat(
                            usage.queryPoolUsage(query.setAccelerator("*").build())
                                    .getSeriesList())
                    .map(UsageHistory.Series::getAccelerator, this::points)
                    .containsExactlyInAnyOrder(tuple("GPU-x", "0=10"), tuple("GPU-y", "0=20.25 15=30")));
            assertThat(points(query.setAccelerator("1"))).isEqualTo("0=20.25");
            assertThat(points(query.setAccelerator("GPU-x"))).isEqualTo("0=10");
        }
    }

    @Test
    void aJobsHistoryIsOfItsRunsAndOutlivesItsPoolUntilEachTierExpires() {
        at(700);
        send(
                pool,
                Readings.running("a", day + 615, "job", "ada", 100),
                Readings.running("a", day + 645, "job", "ada", 300));
        probe.tell(
                pool.getId(),
                PoolChanged.newBuilder().setPool(pool.setVersion(2).setState(Pool.State.DELETED)));
        eventually(() -> assertThat(reasonOf(() -> usage.listReadings(listing().build())))
                .isEqualTo(Reason.NOT_FOUND));
        QueryPoolUsageRequest.Builder job = query().setJob("job").addMetric(CPU_USED_MILLIS);

        eventually(() -> assertThat(points(job)).isEqualTo("615=100 645=300"));
        assertThat(usage.queryPoolUsage(job.build()).getStartTime().getSeconds())
                .isEqualTo(day + 615);
        assertThat(usage.queryPoolUsage(job.clone().clearMetric().build()).getSeriesList())
                .map(UsageHistory.Series::getMetric)
                .contains(CPU_USED_MILLIS, CPU_HELD_MILLIS)
                .doesNotContain(ACCELERATOR_UTILIZATION_PERCENT);

        // As after a long outage: the pruning may come first.
        at(3 * DAY);
        rollUps.prune();
        rollUps.rollUpAllDue();
        assertThat(points(job)).isEqualTo("600=200");
        assertThat(reasonOf(() -> points(cpu(15)))).isEqualTo(Reason.INVALID_ARGUMENT);

        at(40 * DAY);
        assertThat(points(job)).isEqualTo("0=200");
        assertThat(rowsAfterPruning()).containsExactly(0L, 0L, 0L, 6L);
        at(440 * DAY);
        assertThat(points(job)).isEmpty();
        assertThat(rowsAfterPruning()).containsOnly(0L);
    }

    @Test
    void theLatestReadingsAreListedByNameUntilTheyAreAMinuteOld() {
        send(pool, Readings.running("b", day + 40, "job", "ada", 2), Readings.running("b", day + 25, "job", "ada", 1));
        send(pool, Readings.of("c", day + 40), Readings.of("a", day + 10));

        ListReadingsResponse first = usage.listReadings(listing().setPageSize(2).build());

        assertThat(first.getReadingsList())
                .map(NodeReading::getNode, node -> node.getReading().getCpuMillis())
                .containsExactly(tuple("a", 0), tuple("b", 2));
        assertThat(nodes(listing().setPageToken(first.getNextPageToken()))).containsExactly("c");
        assertThat(nodes(listing().addNode("b"))).containsExactly("b");
        at(71);
        assertThat(nodes(listing())).containsExactly("b", "c");
    }

    @Test
    void aQueryThatMakesNoSenseIsRefused() {
        assertThat(List.of(
                        query().setNode("a").setJob("job"),
                        query().setAccelerator("0"),
                        query().setJob("job").addMetric(ACCELERATOR_POWER_WATTS),
                        cpu(15).setNode("a").setAccelerator("0"),
                        cpu(0),
                        cpu(15).setEndTime(Timestamps.fromSeconds(day + DAY)),
                        cpu(15).setEndTime(Timestamps.MAX_VALUE)))
                .map(query -> reasonOf(() -> points(query)))
                .containsOnly(Reason.INVALID_ARGUMENT);
        assertThat(reasonOf(() -> points(query().setProject("another")))).isEqualTo(Reason.NOT_FOUND);
    }

    private Pool.Builder pool(String name) {
        Pool.Builder made = Pool.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setProject(project)
                .setName(name)
                .setVersion(1);
        probe.tell(made.getId(), PoolChanged.newBuilder().setPool(made));
        eventually(() -> assertThat(nodes(listing().setPool(name))).isEmpty());
        return made;
    }

    private void at(long second) {
        clock.stopAt(Instant.ofEpochSecond(day + second));
    }

    /** Returns once they are stored, and the intake has found that it is not behind. */
    private void send(Pool.Builder to, NodeReading.Builder... readings) {
        Counter taken = metrics.counter("tarn.usage.taken");
        double before = taken.count();
        for (NodeReading.Builder reading : readings) {
            probe.tell(event(to, reading));
        }
        eventually(() -> assertThat(taken.count()).isEqualTo(before + readings.length));
        eventually(() -> {
            intake.take(List.of());
            assertThat(metrics.get("tarn.usage.lag.seconds").gauge().value()).isZero();
        });
    }

    private Event<?> event(Pool.Builder to, NodeReading.Builder reading) {
        NodeMeasured measured = NodeMeasured.newBuilder()
                .setPoolId(to.getId())
                .setNodeId(reading.getNode())
                .setReading(reading.setProject(project).setPool(to.getName()))
                .build();
        return Event.of(to.getId(), measured, Trace.start(), clock.instant());
    }

    private ListReadingsRequest.Builder listing() {
        return ListReadingsRequest.newBuilder().setProject(project).setPool("train");
    }

    private List<String> nodes(ListReadingsRequest.Builder request) {
        return usage.listReadings(request.build()).getReadingsList().stream()
                .map(NodeReading::getNode)
                .toList();
    }

    private QueryPoolUsageRequest.Builder query() {
        return QueryPoolUsageRequest.newBuilder().setProject(project).setPool("train");
    }

    private QueryPoolUsageRequest.Builder cpu(long period) {
        return query().addMetric(CPU_USED_MILLIS)
                .setStartTime(Timestamps.fromSeconds(day))
                .setEndTime(Timestamps.fromSeconds(day + 7_200))
                .setPeriod(Durations.fromSeconds(period));
    }

    private QueryPoolUsageRequest.Builder peak(long period) {
        return cpu(period).setStatistic(Statistic.MAXIMUM);
    }

    private String projectsPeak(long period, String user) {
        return points(usage.queryProjectUsage(QueryProjectUsageRequest.newBuilder()
                        .setProject(project)
                        .setUser(user)
                        .addMetric(CPU_USED_MILLIS)
                        .setStatistic(Statistic.MAXIMUM)
                        .setStartTime(Timestamps.fromSeconds(day))
                        .setEndTime(Timestamps.fromSeconds(day + 7_200))
                        .setPeriod(Durations.fromSeconds(period))
                        .build())
                .getSeries(0));
    }

    private String points(QueryPoolUsageRequest.Builder query) {
        return usage.queryPoolUsage(query.build()).getSeriesList().stream()
                .map(this::points)
                .collect(joining("; "));
    }

    /** Such as "0=100 15=200", by the second of the test's day. */
    private String points(UsageHistory.Series series) {
        return series.getPointsList().stream()
                .map(point -> (point.getTime().getSeconds() - day) + "="
                        + Double.toString(point.getValue()).replaceAll("\\.0$", ""))
                .collect(joining(" "));
    }

    private List<Long> rowsAfterPruning() {
        rollUps.rollUpAllDue();
        rollUps.prune();
        return List.of(
                count("usage_sample"), count("usage_detail"), count("usage_five_minutes"), count("usage_hourly"));
    }

    private long count(String table) {
        return Sql.transact(
                        database,
                        sql -> sql.list(Long.class, "select count(*) from " + table + " where project = ?", project))
                .get(0);
    }
}
