package io.tarn.agent.accelerators;

import io.tarn.agent.accelerators.Survey.Device;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Fault.Kind;
import java.util.ArrayList;
import java.util.List;

/** The accelerators that a machine offers, and what is wrong with them. One that goes missing keeps its place. */
public record Accelerators(String driverVersion, List<Device> devices, List<Fault> faults) {
    public static final Accelerators NONE = new Accelerators("", List.of(), List.of());

    /** As at a start: whatever is gone is for node-service to miss. A survey that saw nothing changes nothing. */
    public Accelerators measuredAfresh(Survey survey) {
        return isBlind(survey) ? after(survey) : NONE.after(survey);
    }

    public Accelerators after(Survey survey) {
        if (isBlind(survey)) {
            return new Accelerators(driverVersion, devices, List.of(general(survey)));
        }
        List<Integer> missing = missingFrom(survey);
        if (!missing.isEmpty()) {
            String driver = survey.driverVersion().isEmpty() ? driverVersion : survey.driverVersion();
            return new Accelerators(driver, devices, faultsOf(devices, missing));
        }
        // None has gone, so the survey's list, which may be longer, becomes the one on offer.
        List<Integer> lost = new ArrayList<>();
        for (int index = 0; index < survey.devices().size(); index++) {
            if (survey.devices().get(index).lost()) {
                lost.add(index);
            }
        }
        boolean unexplained = lost.isEmpty() && !survey.failure().isEmpty();
        return new Accelerators(
                survey.driverVersion(),
                survey.devices(),
                unexplained ? List.of(general(survey)) : faultsOf(survey.devices(), lost));
    }

    public Host addTo(Host host) {
        Host.Builder whole = host.toBuilder().setDriverVersion(driverVersion);
        for (Device device : devices) {
            whole.addAccelerators(Accelerator.newBuilder()
                    .setIndex(whole.getAcceleratorsCount())
                    .setUuid(device.uuid())
                    .setModel(device.model()));
        }
        whole.getSizeBuilder()
                .setAccelerators(devices.size())
                .setAcceleratorModel(devices.stream()
                        .map(Device::model)
                        .filter(model -> !model.isEmpty())
                        .findFirst()
                        .orElse(""));
        return whole.build();
    }

    private static boolean isBlind(Survey survey) {
        return !survey.failure().isEmpty() && survey.devices().isEmpty();
    }

    /** By UUID, since indexes shift when one goes; and by index where there is none. */
    private List<Integer> missingFrom(Survey survey) {
        List<Integer> missing = new ArrayList<>();
        for (int index = 0; index < devices.size(); index++) {
            String uuid = devices.get(index).uuid();
            boolean answers = uuid.isEmpty()
                    ? index < survey.devices().size()
                            && !survey.devices().get(index).lost()
                    : survey.devices().stream().anyMatch(found -> found.uuid().equals(uuid) && !found.lost());
            if (!answers) {
                missing.add(index);
            }
        }
        return missing;
    }

    private static List<Fault> faultsOf(List<Device> devices, List<Integer> missing) {
        return missing.stream()
                .map(index -> {
                    String uuid = devices.get(index).uuid();
                    return Fault.newBuilder()
                            .setKind(Kind.DEVICE_MISSING)
                            .setAccelerator(uuid.isEmpty() ? index.toString() : uuid)
                            .setMessage("Accelerator " + index + (uuid.isEmpty() ? "" : " (" + uuid + ")")
                                    + " is gone: its driver no longer reaches it.")
                            .build();
                })
                .toList();
    }

    private static Fault general(Survey survey) {
        return Fault.newBuilder()
                .setKind(Kind.DEVICE_FAULT)
                .setMessage(survey.failure())
                .build();
    }
}
