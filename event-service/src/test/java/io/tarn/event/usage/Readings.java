package io.tarn.event.usage;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;

/** Makes readings for tests. */
final class Readings {
    private Readings() {}

    static NodeReading.Builder of(String node, long time) {
        return NodeReading.newBuilder()
                .setNode(node)
                .setReading(Reading.newBuilder().setTime(Timestamps.fromSeconds(time)));
    }

    /** The node uses what its one run does. */
    static NodeReading.Builder running(String node, long time, String job, String user, int cpuMillis) {
        NodeReading.Builder reading = of(node, time).addHeld(Held.newBuilder().setCpuMillis(4_000));
        reading.getReadingBuilder()
                .setCpuMillis(cpuMillis)
                .addRuns(RunReading.newBuilder()
                        .setRunId(job + "-1")
                        .setJob(job)
                        .setUser(user)
                        .setCpuMillis(cpuMillis));
        return reading;
    }

    static AcceleratorReading.Builder device(NodeReading.Builder node, int index, String uuid) {
        return node.getReadingBuilder().addAcceleratorsBuilder().setIndex(index).setUuid(uuid);
    }
}
