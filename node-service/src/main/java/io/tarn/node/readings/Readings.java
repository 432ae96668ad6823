package io.tarn.node.readings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.Reading;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.TelemetryWriter;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Database;
import io.tarn.node.NodeSettings;
import io.tarn.node.readings.Vetting.KnownRun;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/**
 * Passes agents' readings on to Kafka, in one batch at a time. A batch costs two queries and no lock. Meanwhile each
 * machine's latest reading waits, in bounded memory; what does not fit, or cannot be sent, is dropped and counted.
 */
@Singleton
public final class Readings {
    private static final Logger LOG = Logger.getLogger(Readings.class);
    private static final Duration GATHERING = Duration.ofMillis(750);
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);
    /** The history's finest period, each of which needs a reading. */
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(15);

    private static final int WAITING_BYTES = 4 << 20;
    private static final String NODES = """
            select n.machine_id, n.id, n.pool_id, n.name, s.project, s.pool, m.host
            from node n join seat s on s.id = n.seat_id join machine m on m.id = n.machine_id
            where n.machine_id = any($1::text[])""";
    private static final String RUNS = """
            select node_id, id, job_id, user_name, started, cpu_millis, memory_bytes, accelerator_millis
            from run where machine_id = any($1::text[]) and end_time is null order by assign_time, id""";

    private final Database database;
    private final TelemetryWriter writer;
    private final MachineClocks clocks;
    private final Clock clock;
    private final Duration interval;
    private final Counter received;
    private final Counter unsent;
    private final Counter oversized;
    private final Counter crowdedOut;
    private final Counter withoutDatabase;
    private final Counter withoutKafka;
    private final AtomicBoolean sending = new AtomicBoolean();
    /** By node id. Only the batch that is being sent touches it. */
    private final Map<String, Stretch> stretches = new HashMap<>();

    private Map<String, Waiting> waiting = new HashMap<>();
    private int waitingBytes;

    Readings(
            Database database,
            TelemetryWriter writer,
            MachineClocks clocks,
            NodeSettings settings,
            Clock clock,
            MeterRegistry metrics,
            Vertx vertx) {
        this.interval = settings.readingInterval();
        if (interval.compareTo(SHORTEST_INTERVAL) < 0 || interval.compareTo(LONGEST_INTERVAL) > 0) {
            throw new IllegalArgumentException("TARN_NODES_READING_INTERVAL must be from 1s to 15s.");
        }
        this.database = database;
        this.writer = writer;
        this.clocks = clocks;
        this.clock = clock;
        this.received = metrics.counter("tarn.readings.received");
        this.unsent = metrics.counter("tarn.readings.dropped", "reason", "agent");
        this.oversized = metrics.counter("tarn.readings.dropped", "reason", "too_large");
        this.crowdedOut = metrics.counter("tarn.readings.dropped", "reason", "busy");
        this.withoutDatabase = metrics.counter("tarn.readings.dropped", "reason", "database");
        this.withoutKafka = metrics.counter("tarn.readings.dropped", "reason", "kafka");
        vertx.setPeriodic(GATHERING.toMillis(), timer -> sendWaiting());
    }

    public Duration interval() {
        return interval;
    }

    /** Never waits, and never fails. */
    public void offer(String machineId, Reading reading) {
        received.increment();
        unsent.increment(Math.max(reading.getDroppedBefore(), 0));
        if (!Vetting.isWithinLimits(reading)) {
            oversized.increment();
            return;
        }
        Instant now = clock.instant();
        Timestamp claimed = reading.getTime();
        if (reading.hasTime() && Timestamps.isValid(claimed)) {
            clocks.note(machineId, Times.fromProto(claimed), now);
        }
        Instant time = Timestamps.isValid(claimed) ? Stretch.plausible(Times.fromProto(claimed), now) : now;
        keep(machineId, new Waiting(reading, time));
    }

    private synchronized void keep(String machineId, Waiting next) {
        Waiting earlier = waiting.remove(machineId);
        if (earlier != null) {
            waitingBytes -= earlier.reading().getSerializedSize();
            crowdedOut.increment();
        }
        if (waitingBytes + next.reading().getSerializedSize() > WAITING_BYTES) {
            crowdedOut.increment();
            return;
        }
        waitingBytes += next.reading().getSerializedSize();
        waiting.put(machineId, next);
    }

    private synchronized Map<String, Waiting> takeWaiting() {
        Map<String, Waiting> taken = waiting;
        waiting = new HashMap<>();
        waitingBytes = 0;
        return taken;
    }

    private void sendWaiting() {
        if (!sending.compareAndSet(false, true)) {
            return;
        }
        Map<String, Waiting> batch = takeWaiting();
        Uni.createFrom()
                .deferred(() -> batch.isEmpty() ? Uni.createFrom().voidItem() : send(batch))
                .eventually(() -> sending.set(false))
                .subscribe()
                .with(sent -> {}, failure -> {
                    withoutDatabase.increment(batch.size());
                    LOG.warnf("%d readings were dropped: %s", batch.size(), failure.toString());
                });
    }

    private Uni<Void> send(Map<String, Waiting> batch) {
        Object machineIds = batch.keySet().toArray(String[]::new);
        return database.transact(transaction -> transaction
                        .select(NODES, machineIds)
                        .chain(nodes -> transaction.select(RUNS, machineIds).map(runs -> new Rows(nodes, runs))))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .chain(rows -> writer.offer(describe(batch, rows), withoutKafka::increment));
    }

    /** A machine that is in no pool has no row, and its reading is of no use. */
    private List<Event<NodeMeasured>> describe(Map<String, Waiting> batch, Rows rows) {
        Map<Object, List<KnownRun>> runs =
                rows.runs().stream().collect(groupingBy(row -> row[0], mapping(Readings::knownRun, toList())));
        Instant longAgo = clock.instant().minus(Duration.ofMinutes(1));
        stretches.values().removeIf(stretch -> stretch.measured().isBefore(longAgo));
        Trace trace = Trace.start();
        List<Event<NodeMeasured>> events = new ArrayList<>();
        for (Object[] node : rows.nodes()) {
            Waiting said = requireNonNull(batch.get((String) node[0]));
            String nodeId = (String) node[1];
            Stretch stretch = stretches.merge(
                    nodeId, Stretch.first(said.time(), interval), (last, first) -> last.next(said.time(), interval));
            NodeMeasured measured = NodeMeasured.newBuilder()
                    .setNodeId(nodeId)
                    .setPoolId((String) node[2])
                    .setStartTime(Times.toProto(stretch.start()))
                    .setEndTime(Times.toProto(stretch.end()))
                    .setReading(Vetting.vet(said.reading(), said.time(), runs.getOrDefault(nodeId, List.of()))
                            .setNode((String) node[3])
                            .setProject((String) node[4])
                            .setPool((String) node[5])
                            .setSimulated(Blobs.read(Host.parser(), ((Buffer) node[6]).getBytes())
                                    .getSimulated()))
                    .build();
            events.add(Event.of(measured.getPoolId(), measured, trace, said.time()));
        }
        return events;
    }

    private static KnownRun knownRun(Object[] row) {
        return new KnownRun(
                (String) row[1],
                (String) row[2],
                (String) row[3],
                (Boolean) row[4],
                Held.newBuilder()
                        .setCpuMillis((Integer) row[5])
                        .setMemoryBytes((Long) row[6])
                        .setAcceleratorMillis((Integer) row[7])
                        .build());
    }

    private record Waiting(Reading reading, Instant time) {}

    private record Rows(List<Object[]> nodes, List<Object[]> runs) {}
}
