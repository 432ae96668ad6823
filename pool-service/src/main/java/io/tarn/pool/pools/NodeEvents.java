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
import java.util.ArrayList;
import java.util.List;

/** Follows node-service: new machines bring their flavors, and nodes fill and leave seats. */
@Singleton
final class NodeEvents implements EventReader {
    private final Flavors flavors;
    private final PoolLocks locks;

    NodeEvents(Flavors flavors, PoolLocks locks) {
        this.locks = locks;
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

    private Uni<?> applyToPool(Transaction transaction, List<Event<?>> events) {
        Event<?> first = events.get(0);
        return locks.withId(transaction, first.trace(), first.key())
                .onItem()
                .ifNotNull()
                .call(pool -> {
                    List<SeatRow> closed = new ArrayList<>();
                    for (Event<?> event : events) {
                        if (event.payload() instanceof NodeChanged node) {
                            pool.nodeChanged(node, event.time());
                        } else if (event.payload() instanceof SeatEmptied emptied) {
                            pool.seatEmptied(emptied.getSeatId(), event.time()).ifPresent(closed::add);
                        }
                    }
                    return new Prepayments(pool).afterClosing(closed).chain(pool::save);
                });
    }
}
