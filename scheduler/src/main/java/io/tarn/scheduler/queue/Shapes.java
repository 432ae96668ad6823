package io.tarn.scheduler.queue;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The shapes that are queued, by size, so that new room on a node meets only those that are small enough for it. */
public final class Shapes {
    private final Map<Key, Shape> byKey = new HashMap<>();
    /** By accelerators, then CPU, then memory. */
    private final TreeMap<Integer, TreeMap<Long, TreeMap<Long, Set<Shape>>>> bySize = new TreeMap<>();

    /** Makes it if it is new. */
    Shape open(Ticket job) {
        return byKey.computeIfAbsent(new Key(job.account().queue(), job.demand()), key -> {
            Demand demand = key.demand();
            Shape shape = new Shape(key.queue(), demand);
            bySize.computeIfAbsent(demand.acceleratorMillis(), size -> new TreeMap<>())
                    .computeIfAbsent((long) demand.cpuMillis(), size -> new TreeMap<>())
                    .computeIfAbsent(demand.memoryBytes(), size -> new HashSet<>(2))
                    .add(shape);
            return shape;
        });
    }

    void close(Shape shape) {
        Demand demand = shape.demand();
        byKey.remove(new Key(shape.queue(), demand));
        bySize.computeIfPresent(demand.acceleratorMillis(), (accelerators, byCpu) -> {
            byCpu.computeIfPresent((long) demand.cpuMillis(), (cpu, byMemory) -> {
                byMemory.computeIfPresent(
                        demand.memoryBytes(), (memory, same) -> same.remove(shape) && same.isEmpty() ? null : same);
                return byMemory.isEmpty() ? null : byMemory;
            });
            return byCpu.isEmpty() ? null : byCpu;
        });
    }

    /** The job must be queued. */
    public Shape of(Ticket job) {
        return requireNonNull(byKey.get(new Key(job.account().queue(), job.demand())));
    }

    public void forEachWithin(NodeUse node, Consumer<Shape> visit) {
        for (var byCpu : bySize.headMap(node.freeAcceleratorMillis(), true).values()) {
            for (var byMemory : byCpu.headMap(node.freeCpuMillis(), true).values()) {
                for (Set<Shape> same : byMemory.headMap(node.freeMemoryBytes(), true).values()) {
                    same.forEach(visit);
                }
            }
        }
    }

    private record Key(String queue, Demand demand) {}
}
