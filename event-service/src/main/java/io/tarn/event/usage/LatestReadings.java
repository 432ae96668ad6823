package io.tarn.event.usage;

import static java.util.Comparator.comparing;

import io.tarn.api.v1.NodeReading;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.rules.Times;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The latest reading of each node that has sent one in the last minute. They are in memory, so any thread may ask, and
 * come in the order of project, pool and node.
 */
@Singleton
public final class LatestReadings {
    static final Duration FRESH = Duration.ofMinutes(1);

    /** Not by id: a node or a pool that is made again under its name must not show twice. */
    private final Map<List<String>, NodeMeasured> byName = new ConcurrentHashMap<>();

    private final Clock clock;

    LatestReadings(Clock clock) {
        this.clock = clock;
    }

    public List<NodeReading> all() {
        return select(measured -> true);
    }

    public List<NodeReading> ofProject(String project) {
        return ofProjects(project::equals);
    }

    public List<NodeReading> ofProjects(Predicate<String> wanted) {
        return select(measured -> wanted.test(measured.getReading().getProject()));
    }

    public List<NodeReading> ofPool(String poolId) {
        return select(measured -> measured.getPoolId().equals(poolId));
    }

    /** Keeps a reading, unless a later one of its node is known. */
    public void take(NodeMeasured measured) {
        NodeReading reading = measured.getReading();
        byName.merge(
                List.of(reading.getProject(), reading.getPool(), reading.getNode()),
                measured,
                (known, next) -> time(next).isBefore(time(known)) ? known : next);
    }

    void forgetStale() {
        Instant oldest = clock.instant().minus(FRESH);
        byName.values().removeIf(measured -> time(measured).isBefore(oldest));
    }

    private List<NodeReading> select(Predicate<NodeMeasured> wanted) {
        forgetStale();
        return byName.values().stream()
                .filter(wanted)
                .map(NodeMeasured::getReading)
                .sorted(comparing(NodeReading::getProject)
                        .thenComparing(NodeReading::getPool)
                        .thenComparing(NodeReading::getNode))
                .toList();
    }

    private static Instant time(NodeMeasured measured) {
        return Times.fromProto(measured.getReading().getReading().getTime());
    }
}
