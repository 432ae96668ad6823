package io.tarn.agent.containers;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.v1.RunSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A run's accelerators, as an engine is told of them and as the job sees them. */
final class ContainerDevices {
    private static final List<String> VISIBLE = List.of("CUDA_VISIBLE_DEVICES", "ASCEND_RT_VISIBLE_DEVICES");

    private ContainerDevices() {}

    /** NVIDIA's are named by UUID, which a reboot does not change, and any others by index. */
    static List<String> names(RunSpec run, String kind) {
        return IntStream.range(0, run.getAcceleratorIndexesCount())
                .mapToObj(place -> place < run.getAcceleratorUuidsCount()
                                && run.getAcceleratorUuids(place).matches("(GPU|MIG)-[\\w-]+")
                        ? run.getAcceleratorUuids(place)
                        : Integer.toString(run.getAcceleratorIndexes(place)))
                .map(device -> kind + "=" + device)
                .toList();
    }

    /** A container has only its own devices, so their numbers there start from 0. */
    static Map<String, String> renumbered(RunSpec run, Map<String, String> variables) {
        String numbers = IntStream.range(0, run.getAcceleratorIndexesCount())
                .mapToObj(Integer::toString)
                .collect(joining(","));
        Map<String, String> inside = new HashMap<>(variables);
        VISIBLE.forEach(
                name -> inside.computeIfPresent(name, (key, value) -> value.matches("[\\d,]+") ? numbers : value));
        return inside;
    }
}
