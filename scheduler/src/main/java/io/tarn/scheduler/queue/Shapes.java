package io.tarn.scheduler.queue;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import java.util.HashMap;
import java.util.Map;

/** The shapes that are queued. */
public final class Shapes {
    private final Map<Key, Shape> byKey = new HashMap<>();

    /** Makes it if it is new. */
    Shape open(Ticket job) {
        return byKey.computeIfAbsent(
                new Key(job.account().queue(), job.demand()), key -> new Shape(key.queue(), key.demand()));
    }

    void close(Shape shape) {
        byKey.remove(new Key(shape.queue(), shape.demand()));
    }

    /** The job must be queued. */
    public Shape of(Ticket job) {
        return requireNonNull(byKey.get(new Key(job.account().queue(), job.demand())));
    }

    private record Key(String queue, Demand demand) {}
}
