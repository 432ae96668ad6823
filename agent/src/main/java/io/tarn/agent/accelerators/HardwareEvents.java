package io.tarn.agent.accelerators;

import io.tarn.api.v1.AcceleratorReading;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What has happened to a machine's GPUs. Each event makes its GPU unhealthy for a time. For use by one thread. */
final class HardwareEvents {
    private final Duration faultTime;
    private final Map<String, Integer> lastXids = new HashMap<>();
    /** By slot, the latest of each code. */
    private final Map<String, Map<Integer, Xid>> xids = new HashMap<>();

    private final Map<String, Errors> uncorrected = new HashMap<>();

    private record Errors(long count, Instant since) {}

    HardwareEvents(Duration faultTime) {
        this.faultTime = faultTime;
    }

    void logged(List<Xid> news) {
        for (Xid xid : news) {
            lastXids.put(xid.slot(), xid.code());
            xids.computeIfAbsent(xid.slot(), slot -> new TreeMap<>()).put(xid.code(), xid);
        }
    }

    /** Notes the reading's counts, and adds to it what has not cleared yet. */
    AcceleratorReading judge(AcceleratorReading reading, Instant now) {
        AcceleratorReading.Builder device = reading.toBuilder();
        String name = Accelerators.nameOf(reading);
        Errors errors = uncorrected.get(name);
        // The count starts again when the GPU is reset, so any other count but 0 is of new errors.
        if (reading.hasEccUncorrectedErrors()
                && (errors == null || errors.count() != reading.getEccUncorrectedErrors())) {
            errors = new Errors(reading.getEccUncorrectedErrors(), now);
            uncorrected.put(name, errors);
        }
        if (errors != null && errors.count() > 0 && stands(errors.since(), now)) {
            Values.addProblem(
                    device,
                    "It has had " + errors.count() + " uncorrectable ECC error" + (errors.count() == 1 ? "" : "s")
                            + " since its driver was loaded.");
        }
        Optional<String> slot = Xid.slotOf(reading.getPciBusId());
        slot.map(lastXids::get).ifPresent(device::setLastXid);
        slot.map(xids::get).orElse(Map.of()).values().stream()
                .filter(xid -> stands(xid.time(), now))
                .flatMap(xid -> xid.problem().stream())
                .forEach(problem -> Values.addProblem(device, problem));
        return device.build();
    }

    private boolean stands(Instant event, Instant now) {
        return Duration.between(event, now).compareTo(faultTime) < 0;
    }
}
