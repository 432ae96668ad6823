package io.tarn.agent.usage;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.AcceleratorReading;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The accelerators that a run holds, as its journal entry has them. */
public final class Devices {
    private static final String INDEXES = "devices";
    private static final String UUIDS = "uuids";

    /** @param uuid empty if it has none */
    record Device(int index, String uuid) {
        boolean is(AcceleratorReading reading) {
            return uuid.isEmpty() ? index == reading.getIndex() : uuid.equals(reading.getUuid());
        }
    }

    private Devices() {}

    public static Map<String, String> journalValues(RunSpec run) {
        List<String> indexes =
                run.getAcceleratorIndexesList().stream().map(String::valueOf).toList();
        return indexes.isEmpty()
                ? Map.of()
                : Map.of(INDEXES, String.join(",", indexes), UUIDS, String.join(",", run.getAcceleratorUuidsList()));
    }

    static List<Device> among(Map<String, String> values) {
        List<Integer> indexes = Stream.of(values.getOrDefault(INDEXES, "").split(",", -1))
                .filter(index -> index.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .toList();
        String[] uuids = values.getOrDefault(UUIDS, "").split(",", -1);
        return IntStream.range(0, indexes.size())
                .mapToObj(place -> new Device(indexes.get(place), place < uuids.length ? uuids[place] : ""))
                .toList();
    }
}
