package io.tarn.pool.pools;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.events.v1.MachineChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.EventReader;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import jakarta.inject.Singleton;
import java.util.List;

/** Follows node-service: new machines bring their flavors, and nodes fill and leave seats. */
@Singleton
final class NodeEvents implements EventReader {
    private final Flavors flavors;

    NodeEvents(Flavors flavors) {
        this.flavors = flavors;
    }

    @Override
    public List<Message> reads() {
        return List.of(
                MachineChanged.getDefaultInstance(),
                NodeChanged.getDefaultInstance(),
                SeatEmptied.getDefaultInstance());
    }

    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> events) {
        List<Event<?>> inPools = events.stream()
                .filter(event -> !(event.payload() instanceof MachineChanged))
                .toList();
        return flavors.learnFrom(transaction, Event.select(events, MachineChanged.class))
                .chain(() ->
                        Transaction.each(Event.byKey(inPools).values(), ofPool -> applyToPool(transaction, ofPool)));
    }

    private static Uni<?> applyToPool(Transaction transaction, List<Event<?>> events) {
        Event<?> first = events.get(0);
        return LockedPool.withId(transaction, first.trace(), first.key())
                .onItem()
                .ifNotNull()
                .call(pool -> {
                    for (Event<?> event : events) {
                        if (event.payload() instanceof NodeChanged node) {
                            pool.nodeChanged(node);
                        } else if (event.payload() instanceof SeatEmptied emptied) {
                            pool.seatEmptied(emptied.getSeatId(), event.time());
                        }
                    }
                    return pool.save();
                });
    }
}
