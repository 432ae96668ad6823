package io.tarn.agent.accelerators;

import io.tarn.agent.accelerators.Survey.Device;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Fault.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The accelerators that a machine offers. One that goes missing keeps its place, and is lost.
 *
 * @param failure of the last survey, unless a device that has gone explains it
 */
record Accelerators(String driverVersion, List<Device> devices, String failure) {
    static final Accelerators NONE = new Accelerators("", List.of(), "");

    /** As at a start: whatever is gone is for node-service to miss. A maker's survey that saw nothing changes nothing. */
    Accelerators measuredAfresh(Survey survey) {
        return devices.stream().anyMatch(survey::isBlindTo) ? after(survey) : NONE.after(survey);
    }

    Accelerators after(Survey survey) {
        List<Device> known = IntStream.range(0, devices.size())
                .mapToObj(index -> survey.isBlindTo(devices.get(index))
                        ? devices.get(index).unmeasured(false)
                        : answerOf(index, survey)
                                .orElseGet(() -> devices.get(index).unmeasured(true)))
                .toList();
        if (devices.stream().anyMatch(survey::isBlindTo)) {
            return new Accelerators(driverVersion, known, survey.failure());
        }
        if (known.stream().anyMatch(Device::lost)) {
            return new Accelerators(
                    survey.driverVersion().isEmpty() ? driverVersion : survey.driverVersion(), known, "");
        }
        // None has gone, so the survey's list, which may be longer, becomes the one on offer.
        boolean explained = survey.devices().stream().anyMatch(Device::lost);
        return new Accelerators(survey.driverVersion(), survey.devices(), explained ? "" : survey.failure());
    }

    /** @param judge adds the problems that no one survey shows */
    Sight sight(Instant now, UnaryOperator<AcceleratorReading> judge) {
        List<AcceleratorReading> readings = new ArrayList<>();
        List<Fault> faults = new ArrayList<>();
        if (!failure.isEmpty()) {
            faults.add(Fault.newBuilder()
                    .setKind(Kind.DEVICE_FAULT)
                    .setMessage(failure)
                    .build());
        }
        for (Device device : devices) {
            AcceleratorReading.Builder numbered = device.reading().toBuilder().setIndex(readings.size());
            if (device.lost()) {
                Values.addProblem(numbered, "It is gone: its driver no longer reaches it.");
            }
            AcceleratorReading reading = judge.apply(numbered.build());
            readings.add(reading);
            if (!reading.getProblem().isEmpty()) {
                faults.add(faultOf(reading, device.lost()));
            }
        }
        return new Sight(now, driverVersion, List.copyOf(readings), List.copyOf(faults));
    }

    static String nameOf(AcceleratorReading device) {
        return device.getUuid().isEmpty() ? Integer.toString(device.getIndex()) : device.getUuid();
    }

    /** By UUID, since indexes shift when one goes; and by index where there is none. */
    private Optional<Device> answerOf(int index, Survey survey) {
        String uuid = devices.get(index).uuid();
        return (uuid.isEmpty()
                        ? survey.devices().stream().skip(index).limit(1)
                        : survey.devices().stream().filter(found -> found.uuid().equals(uuid)))
                .filter(found -> !found.lost())
                .findFirst();
    }

    private static Fault faultOf(AcceleratorReading device, boolean lost) {
        String subject =
                "Accelerator " + device.getIndex() + (device.getUuid().isEmpty() ? "" : " (" + device.getUuid() + ")");
        return Fault.newBuilder()
                .setKind(lost ? Kind.DEVICE_MISSING : Kind.DEVICE_FAULT)
                .setAccelerator(nameOf(device))
                .setMessage(subject
                        + (lost
                                ? " is gone: its driver no longer reaches it."
                                : " has a fault. " + device.getProblem()))
                .build();
    }
}
