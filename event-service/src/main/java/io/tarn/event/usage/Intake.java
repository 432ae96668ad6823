package io.tarn.event.usage;

import static java.util.Comparator.comparing;

import com.google.protobuf.util.Timestamps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.events.TelemetryReader;
import io.tarn.kit.rules.Times;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Takes readings from Kafka into the latest readings and the samples. A node has one sample a slot, so a reading that
 * comes again changes nothing.
 */
@Singleton
final class Intake implements TelemetryReader.Taker<NodeMeasured> {
    private static final Logger LOG = Logger.getLogger(Intake.class);
    /** By then, every node's reading for a slot has come, jitter and all. */
    private static final long SETTLING = 30;
    /** What that allows for the way here. */
    private static final long USUAL_LAG = 7;
    /** Between node-service's clock and this one. */
    private static final Duration LARGEST_SKEW = Duration.ofMinutes(5);

    private final DataSource database;
    private final LatestReadings latest;
    private final Retention retention;
    private final Clock clock;
    private final Counter taken;
    private final Counter late;
    private final Counter unusable;
    private final Counter lost;
    private volatile Duration lag = Duration.ZERO;

    Intake(DataSource database, LatestReadings latest, Retention retention, Clock clock, MeterRegistry metrics) {
        this.database = database;
        this.latest = latest;
        this.retention = retention;
        this.clock = clock;
        this.taken = metrics.counter("tarn.usage.taken");
        this.late = metrics.counter("tarn.usage.dropped", "reason", "late");
        this.unusable = metrics.counter("tarn.usage.dropped", "reason", "unusable");
        this.lost = metrics.counter("tarn.usage.dropped", "reason", "lost");
        metrics.gauge("tarn.usage.lag.seconds", this, intake -> intake.lag.toMillis() / 1e3);
    }

    void start(@Observes StartupEvent startup, TelemetryReader reader) {
        reader.follow(NodeMeasured.getDefaultInstance(), this);
    }

    /** Slots that start after this time may still lack some nodes, which would show as a dip in every total. */
    long settled() {
        return clock.instant().getEpochSecond() - SETTLING - Math.max(0, lag.toSeconds() - USUAL_LAG);
    }

    @Override
    public void lost(long count) {
        lost.increment((double) count);
    }

    @Override
    public void take(List<NodeMeasured> batch) {
        Instant now = clock.instant();
        List<NodeMeasured> usable =
                batch.stream().filter(measured -> isUsable(measured, now)).toList();
        List<NodeMeasured> timely = usable.stream()
                .filter(measured -> time(measured).getEpochSecond() >= retention.oldestTaken(now.getEpochSecond()))
                .toList();
        timely.forEach(latest::take);
        latest.forgetStale();
        int stored = 0;
        try {
            store(timely);
            stored = timely.size();
        } catch (Sql.Failure e) {
            if (e.passing) {
                throw e;
            }
            LOG.errorf(e, "%d readings cannot be stored", timely.size());
        } finally {
            lag = timely.stream()
                    .map(Intake::time)
                    .min(Instant::compareTo)
                    .filter(now::isAfter)
                    .map(oldest -> Duration.between(oldest, clock.instant()))
                    .orElse(Duration.ZERO);
        }
        taken.increment(stored);
        unusable.increment(batch.size() - usable.size() + timely.size() - stored);
        late.increment(usable.size() - timely.size());
    }

    private static boolean isUsable(NodeMeasured measured, Instant now) {
        return !measured.getPoolId().isEmpty()
                && Timestamps.isValid(measured.getReading().getReading().getTime())
                && time(measured).isBefore(now.plus(LARGEST_SKEW))
                && (!measured.hasEndTime()
                        || Math.abs(measured.getEndTime().getSeconds()
                                        - time(measured).getEpochSecond())
                                <= SETTLING);
    }

    private static Instant time(NodeMeasured measured) {
        return Times.fromProto(measured.getReading().getReading().getTime());
    }

    private void store(List<NodeMeasured> readings) {
        List<Row> rows = new ArrayList<>();
        for (NodeMeasured measured : readings) {
            for (long slot : Sample.slotsOf(measured)) {
                rows.add(new Row(measured, slot, Sample.of(measured.getReading())));
            }
        }
        if (rows.isEmpty()) {
            return;
        }
        Sql.transact(database, sql -> {
            rows.stream()
                    .mapToLong(row -> Tier.floor(row.slot(), Partitions.SAMPLES.width()))
                    .distinct()
                    .sorted()
                    .forEach(time -> Partitions.SAMPLES.ensure(sql, time));
            rows.stream()
                    .map(Row::due)
                    .distinct()
                    .sorted(comparing(Due::project).thenComparing(Due::time))
                    .forEach(due -> due.mark(sql));
            return sql.execute(
                    """
                    insert into usage_sample (project, time, pool_id, node, slot, totals, devices, runs)
                    select * from unnest(?::text[], ?::bigint[], ?::text[], ?::text[], ?::bigint[], ?::bytea[], ?::bytea[], ?::bytea[])
                    on conflict do nothing""",
                    texts(rows, row -> row.due().project()),
                    rows.stream().mapToLong(row -> row.due().time()).toArray(),
                    texts(rows, row -> row.measured().getPoolId()),
                    texts(rows, row -> row.measured().getReading().getNode()),
                    rows.stream().mapToLong(Row::slot).toArray(),
                    bytes(rows, sample -> Packing.pack(sample.node())),
                    bytes(rows, sample -> Packing.pack(sample.devices())),
                    bytes(rows, sample -> Packing.pack(sample.runs())));
        });
    }

    private static String[] texts(List<Row> rows, Function<Row, String> text) {
        return rows.stream().map(text).toArray(String[]::new);
    }

    private static byte[][] bytes(List<Row> rows, Function<Sample, byte[]> part) {
        return rows.stream().map(Row::sample).map(part).toArray(byte[][]::new);
    }

    private record Row(NodeMeasured measured, long slot, Sample sample) {
        Due due() {
            return new Due(Tier.DETAIL, measured.getReading().getProject(), Tier.floor(slot, Tier.DETAIL.span));
        }
    }
}
