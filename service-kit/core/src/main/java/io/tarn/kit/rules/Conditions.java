package io.tarn.kit.rules;

import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Node;
import java.util.Map;
import java.util.stream.Stream;

/** A node's condition. node-service gives it for pools, and job-service for queues. */
@Rule
public final class Conditions {
    private Conditions() {}

    /**
     * What a node has left for another job: nothing, while a job holds it exclusively.
     *
     * @param hasAccelerators in service
     */
    public record Room(long cpuMillis, long memoryBytes, boolean hasAccelerators, long acceleratorMillis) {}

    public static Node.Condition of(Node.State state, Room room, boolean runsJobs) {
        if (state == Node.State.ABNORMAL) {
            return Node.Condition.ATTENTION;
        }
        if (state != Node.State.AVAILABLE) {
            return Node.Condition.UNAVAILABLE;
        }
        if (room.cpuMillis() <= 0
                || room.memoryBytes() <= 0
                || (room.hasAccelerators() && room.acceleratorMillis() <= 0)) {
            return Node.Condition.IN_USE;
        }
        return runsJobs ? Node.Condition.FREE : Node.Condition.IDLE;
    }

    public static ConditionCounts count(String project, String pool, Stream<Node.Condition> conditions) {
        return counts(project, pool, conditions.collect(toMap(each -> each, each -> 1, Integer::sum)));
    }

    public static ConditionCounts counts(String project, String pool, Map<Node.Condition, Integer> tally) {
        return ConditionCounts.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setAttention(tally.getOrDefault(Node.Condition.ATTENTION, 0))
                .setUnavailable(tally.getOrDefault(Node.Condition.UNAVAILABLE, 0))
                .setInUse(tally.getOrDefault(Node.Condition.IN_USE, 0))
                .setIdle(tally.getOrDefault(Node.Condition.IDLE, 0))
                .setFree(tally.getOrDefault(Node.Condition.FREE, 0))
                .build();
    }
}
