package io.tarn.agent.accelerators;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.AcceleratorReading;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Tells each maker's runtime which of the machine's devices are a run's. */
public final class VisibleDevices {
    private static final String ASCEND = "ASCEND_RT_VISIBLE_DEVICES";

    private VisibleDevices() {}

    /** Into the job's own variables, whose values it replaces. */
    public static void put(RunSpec run, List<AcceleratorReading> devices, Map<String, String> variables) {
        List<AcceleratorReading> npus =
                devices.stream().filter(AcceleratorReading::hasLogicalId).toList();
        List<String> gpus = new ArrayList<>();
        // Ascend's runtime takes them only in rising order.
        TreeSet<Integer> logicalIds = new TreeSet<>();
        for (int place = 0; place < run.getAcceleratorIndexesCount(); place++) {
            int index = run.getAcceleratorIndexes(place);
            String uuid = place < run.getAcceleratorUuidsCount() ? run.getAcceleratorUuids(place) : "";
            Optional<AcceleratorReading> npu = npus.stream()
                    .filter(device -> uuid.isEmpty()
                            ? device.getIndex() == index
                            : device.getUuid().equals(uuid))
                    .findFirst();
            npu.ifPresentOrElse(
                    device -> logicalIds.add(device.getLogicalId()),
                    () -> gpus.add(uuid.isEmpty() ? Integer.toString(index) : uuid));
        }
        // The indexes are nvidia-smi's, and CUDA would otherwise count the fastest device first.
        variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        variables.put("CUDA_VISIBLE_DEVICES", String.join(",", gpus));
        if (!npus.isEmpty()) {
            variables.put(ASCEND, commas(List.copyOf(logicalIds)));
        } else if (!gpus.isEmpty() || !variables.containsKey(ASCEND)) {
            // NPUs that the agent does not find cannot be asked for, so a job that was given none may name its own.
            variables.put(ASCEND, commas(run.getAcceleratorIndexesList()));
        }
    }

    private static String commas(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(","));
    }
}
