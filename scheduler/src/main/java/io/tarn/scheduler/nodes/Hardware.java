package io.tarn.scheduler.nodes;

import io.tarn.scheduler.model.Offer;
import java.util.Collection;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a pool's nodes have, in any state and whatever is placed on them.
 *
 * @param accelerated the nodes that have accelerators, together
 * @param plain the others, together
 * @param largest the most of each resource that any one node has
 * @param models how many accelerators there are of each
 */
public record Hardware(int nodes, Size accelerated, Size plain, Size largest, SortedMap<String, Integer> models) {
    public static final Hardware NONE = new Hardware(0, Size.NONE, Size.NONE, Size.NONE, Collections.emptySortedMap());

    public record Size(long cpuMillis, long memoryBytes, long acceleratorMillis) {
        static final Size NONE = new Size(0, 0, 0);

        static Size of(Offer offer) {
            return new Size(
                    offer.cpuMillis(), offer.memoryBytes(), offer.devices().size() * 1000L);
        }

        Size plus(Size other) {
            return new Size(
                    cpuMillis + other.cpuMillis,
                    memoryBytes + other.memoryBytes,
                    acceleratorMillis + other.acceleratorMillis);
        }

        Size atLeast(Size other) {
            return new Size(
                    Math.max(cpuMillis, other.cpuMillis),
                    Math.max(memoryBytes, other.memoryBytes),
                    Math.max(acceleratorMillis, other.acceleratorMillis));
        }
    }

    static Hardware of(Collection<NodeUse> nodes) {
        Size accelerated = Size.NONE;
        Size plain = Size.NONE;
        Size largest = Size.NONE;
        SortedMap<String, Integer> models = new TreeMap<>();
        for (NodeUse node : nodes) {
            Size size = Size.of(node.offer());
            largest = largest.atLeast(size);
            if (size.acceleratorMillis() > 0) {
                accelerated = accelerated.plus(size);
            } else {
                plain = plain.plus(size);
            }
            node.offer().devices().forEach(device -> models.merge(device.model(), 1, Integer::sum));
        }
        return new Hardware(nodes.size(), accelerated, plain, largest, Collections.unmodifiableSortedMap(models));
    }

    static boolean isSame(Offer one, Offer other) {
        return Size.of(one).equals(Size.of(other)) && one.devices().equals(other.devices());
    }
}
