package io.tarn.scheduler.nodes;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Placement;
import java.time.Instant;
import java.util.List;

/**
 * What one job has of one node.
 *
 * @param stopping it has been told to end
 */
public record Hold(Placement placement, List<Device> devices, boolean stopping) {
    public String jobId() {
        return placement.job().id();
    }

    public Demand demand() {
        return placement.job().demand();
    }

    public Instant expectedEnd() {
        return stopping ? Instant.EPOCH : placement.expectedEnd();
    }
}
