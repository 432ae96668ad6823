package io.tarn.node;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.SeatChanged;
import io.tarn.events.v1.StopAsked;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.EventReader;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Transaction;
import io.tarn.node.machines.KnownFlavors;
import io.tarn.node.nodes.PolicyRow;
import io.tarn.node.nodes.Seats;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.util.List;

/** Follows pool-service's flavors and seats, and the runs that job-service wants started and stopped. */
@Singleton
final class PoolAndJobEvents implements EventReader {
    private final KnownPools pools;
    private final Seats seats;
    private final Runs runs;

    PoolAndJobEvents(KnownPools pools, Seats seats, Runs runs) {
        this.pools = pools;
        this.seats = seats;
        this.runs = runs;
    }

    @Override
    public List<Message> reads() {
        return List.of(
                FlavorChanged.getDefaultInstance(),
                PoolChanged.getDefaultInstance(),
                SeatChanged.getDefaultInstance(),
                RunAssigned.getDefaultInstance(),
                StopAsked.getDefaultInstance());
    }

    /** Seats come before runs, so that a run is not started on a node that the same batch takes away. */
    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> events) {
        return Inventory.lock(transaction)
                .chain(() -> KnownFlavors.record(transaction, Event.select(events, FlavorChanged.class)))
                .chain(() -> seats.apply(transaction, Event.select(events, SeatChanged.class)))
                .chain(() -> pools.record(transaction, events))
                .chain(() -> PolicyRow.forgetDeleted(transaction, Event.select(events, PoolChanged.class)))
                .chain(() -> runs.assign(transaction, Event.select(events, RunAssigned.class)))
                .chain(() -> runs.cancel(transaction, Event.select(events, StopAsked.class)));
    }
}
