package io.tarn.job.jobs;

import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import jakarta.persistence.Embeddable;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a job's latest run was placed. Every rank has as many accelerators, which are listed rank after rank. */
@Embeddable
class Ranks {
    String[] nodeIds = {};
    String[] nodeNames = {};
    Integer[] acceleratorIndexes = {};
    String[] acceleratorUuids = {};
    String[] acceleratorModels = {};
    /** Those whose runs have not ended. */
    Integer[] liveRanks = {};
    /** For the ranks to meet at, on the first node. */
    int port;

    @Nullable
    Instant placeTime;

    Ranks() {}

    Ranks(Placement placement, int port) {
        List<Slot> slots = placement.slots();
        List<Device> devices =
                slots.stream().flatMap(slot -> slot.devices().stream()).toList();
        this.nodeIds = slots.stream().map(Slot::nodeId).toArray(String[]::new);
        this.nodeNames = slots.stream().map(Slot::nodeName).toArray(String[]::new);
        this.acceleratorIndexes = devices.stream().map(Device::index).toArray(Integer[]::new);
        this.acceleratorUuids = devices.stream().map(Device::uuid).toArray(String[]::new);
        this.acceleratorModels = devices.stream().map(Device::model).toArray(String[]::new);
        this.liveRanks = IntStream.range(0, slots.size()).boxed().toArray(Integer[]::new);
        this.port = port;
        this.placeTime = placement.start();
    }

    List<Slot> slots() {
        return IntStream.range(0, nodeIds.length)
                .mapToObj(rank -> new Slot(nodeIds[rank], nodeNames[rank], devicesOf(rank)))
                .toList();
    }

    private List<Device> devicesOf(int rank) {
        int each = acceleratorIndexes.length / nodeIds.length;
        return IntStream.range(rank * each, (rank + 1) * each)
                .mapToObj(at -> new Device(acceleratorIndexes[at], acceleratorUuids[at], acceleratorModels[at]))
                .toList();
    }

    void end(int rank) {
        liveRanks = Stream.of(liveRanks).filter(live -> live != rank).toArray(Integer[]::new);
    }
}
