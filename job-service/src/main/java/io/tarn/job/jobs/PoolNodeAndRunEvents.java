package io.tarn.job.jobs;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.job.logs.LogStore;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.EventReader;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;

/** Follows pools, their nodes, and the runs on them. Each batch wakes the schedulers of the pools that it is about. */
@Singleton
final class PoolNodeAndRunEvents implements EventReader {
    private final KnownPools pools;
    private final PoolWriters writers;
    private final LogStore logs;

    PoolNodeAndRunEvents(KnownPools pools, PoolWriters writers, LogStore logs) {
        this.pools = pools;
        this.writers = writers;
        this.logs = logs;
    }

    @Override
    public List<Message> reads() {
        return List.of(
                PoolChanged.getDefaultInstance(),
                NodeChanged.getDefaultInstance(),
                SeatEmptied.getDefaultInstance(),
                RunStarted.getDefaultInstance(),
                RunEnded.getDefaultInstance(),
                LogWritten.getDefaultInstance());
    }

    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> events) {
        List<Event<?>> scheduling = events.stream()
                .filter(event -> !(event.payload() instanceof LogWritten))
                .toList();
        return logs.append(transaction, Event.select(events, LogWritten.class))
                .chain(() -> pools.record(transaction, events))
                .chain(() -> Transaction.each(
                        Event.byKey(scheduling).entrySet(),
                        ofPool -> writers.write(
                                transaction, ofPool.getKey(), pool -> applyAll(pool, ofPool.getValue()))));
    }

    private static Uni<Void> applyAll(LockedPool pool, List<Event<?>> events) {
        List<String> jobIds = Stream.concat(
                        Event.select(events, RunStarted.class).stream()
                                .map(event -> event.payload().getJobId()),
                        Event.select(events, RunEnded.class).stream()
                                .map(event -> event.payload().getJobId()))
                .toList();
        return pool.rows.load(jobIds).chain(() -> Transaction.each(events, event -> applyOne(pool, event)));
    }

    private static Uni<?> applyOne(LockedPool pool, Event<?> event) {
        if (event.payload() instanceof PoolChanged changed) {
            return pool.poolChanged(changed);
        } else if (event.payload() instanceof NodeChanged changed) {
            return pool.nodeChanged(changed);
        } else if (event.payload() instanceof SeatEmptied emptied) {
            return pool.nodeLeft(emptied.getNodeId());
        } else if (event.payload() instanceof RunStarted started) {
            pool.jobs.runStarted(started, event.time());
        } else if (event.payload() instanceof RunEnded ended) {
            pool.jobs.runEnded(ended, event.time());
        }
        return Uni.createFrom().voidItem();
    }
}
