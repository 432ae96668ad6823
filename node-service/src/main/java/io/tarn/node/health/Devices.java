package io.tarn.node.health;

import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Size;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A machine's accelerators. */
@Rule
public final class Devices {
    private Devices() {}

    /** What names one for good: indexes shift when another goes missing. */
    public static String key(Accelerator accelerator) {
        return accelerator.getUuid().isEmpty() ? Integer.toString(accelerator.getIndex()) : accelerator.getUuid();
    }

    public static List<Accelerator> present(Host host) {
        Size size = host.getSize();
        return host.getAcceleratorsCount() == size.getAccelerators()
                ? host.getAcceleratorsList()
                : IntStream.range(0, size.getAccelerators())
                        .mapToObj(index -> Accelerator.newBuilder()
                                .setIndex(index)
                                .setModel(size.getAcceleratorModel())
                                .build())
                        .toList();
    }

    /** Whether each accelerator that a run was given is still there, at the index under which it is accounted. */
    public static boolean areAsAssigned(Host host, RunSpec run) {
        List<Accelerator> present = present(host);
        return IntStream.range(0, run.getAcceleratorIndexesCount())
                .allMatch(place -> present.stream()
                        .anyMatch(each -> each.getIndex() == run.getAcceleratorIndexes(place)
                                && (place >= run.getAcceleratorUuidsCount()
                                        || each.getUuid().equals(run.getAcceleratorUuids(place)))));
    }

    /** Which of those that a machine has had are gone. One that was exchanged for another is no loss. */
    public static List<Accelerator> missing(List<Accelerator> before, List<Accelerator> now) {
        Set<String> there = now.stream().map(Devices::key).collect(toSet());
        List<Accelerator> gone =
                before.stream().filter(each -> !there.contains(key(each))).toList();
        int fewer = Math.max(0, before.size() - now.size());
        return gone.stream()
                .skip(Math.max(0, gone.size() - fewer))
                .map(each -> each.toBuilder().setMissing(true).build())
                .toList();
    }

    /** By UUID or index. An index means the accelerator that has it now, failing that a missing one that had it. */
    public static Optional<Accelerator> named(List<Accelerator> all, String name) {
        return all.stream()
                .filter(each -> key(each).equalsIgnoreCase(name)
                        || Integer.toString(each.getIndex()).equals(name))
                .min(Comparator.comparing(Accelerator::getMissing));
    }
}
