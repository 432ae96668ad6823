package io.tarn.event;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.BillingEvent;
import io.tarn.event.audit.AuditTrail;
import io.tarn.event.history.HistoryWriter;
import io.tarn.event.sizing.RunRecorder;
import io.tarn.event.webhooks.DeliveryQueue;
import io.tarn.events.v1.HealingStepped;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.OperationChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SchedulingChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.EventReader;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;

/** Hands the services' facts to the history, the webhooks, the audit trail and right-sizing. */
@Singleton
final class Facts implements EventReader {
    private final HistoryWriter history;
    private final DeliveryQueue deliveries;
    private final AuditTrail trail;
    private final RunRecorder runs;

    Facts(HistoryWriter history, DeliveryQueue deliveries, AuditTrail trail, RunRecorder runs) {
        this.history = history;
        this.deliveries = deliveries;
        this.trail = trail;
        this.runs = runs;
    }

    @Override
    public List<Message> reads() {
        Stream<Message> told = Stream.of(
                PoolChanged.getDefaultInstance(),
                NodeChanged.getDefaultInstance(),
                SeatEmptied.getDefaultInstance(),
                OperationChanged.getDefaultInstance(),
                HealingStepped.getDefaultInstance(),
                JobChanged.getDefaultInstance(),
                SchedulingChanged.getDefaultInstance(),
                BillingEvent.getDefaultInstance(),
                AuditRecorded.getDefaultInstance());
        return Stream.concat(told, RunRecorder.READS.stream()).toList();
    }

    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> facts) {
        List<Event<?>> told =
                facts.stream().filter(fact -> !RunRecorder.reads(fact)).toList();
        return history.write(transaction, told)
                .chain(warnings -> deliveries.add(transaction, Event.select(facts, BillingEvent.class), warnings))
                .chain(() -> trail.store(transaction, Event.select(facts, AuditRecorded.class)))
                .chain(() -> runs.record(transaction, facts));
    }
}
