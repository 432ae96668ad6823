package io.tarn.event.prometheus;

import static java.util.Comparator.comparing;
import static java.util.function.BinaryOperator.maxBy;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.SeriesNames;
import io.tarn.kit.rules.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Readings in Prometheus's text format. */
@Rule
final class Exposition {
    private static final List<Group<?>> OWN = List.of(
            NodeSeries.NODES,
            AcceleratorSeries.IDENTITIES,
            AcceleratorSeries.DEVICES,
            AcceleratorSeries.SLICES,
            AcceleratorSeries.HOLDERS,
            RunSeries.USED,
            RunSeries.HELD);
    private static final List<Group<?>> DCGM = List.of(DcgmSeries.DEVICES);

    private Exposition() {}

    /** The text in pieces, each of whole lines and written when it is asked for. */
    static List<Supplier<String>> of(List<NodeReading> readings, SeriesNames names) {
        List<NodeReading> nodes = oneOfEachName(readings);
        Stream<Group<?>> groups = switch (names) {
            case TARN -> OWN.stream();
            case DCGM -> DCGM.stream();
            default -> Stream.concat(OWN.stream(), DCGM.stream());
        };
        return groups.flatMap(group -> group.pieces(nodes).stream()).toList();
    }

    /** A machine that has left a pool and come back is two nodes of one name, and a series may be given only once. */
    private static List<NodeReading> oneOfEachName(List<NodeReading> readings) {
        return List.copyOf(readings.stream()
                .collect(toMap(
                        Labels::of,
                        node -> node,
                        maxBy(comparing((NodeReading node) -> node.getReading().getTime(), Timestamps.comparator())),
                        LinkedHashMap::new))
                .values());
    }
}
