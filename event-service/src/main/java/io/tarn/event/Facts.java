package io.tarn.event;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.BillingEvent;
import io.tarn.event.audit.AuditTrail;
import io.tarn.event.history.HistoryWriter;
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

/** Hands the services' facts to the history, the webhooks and the audit trail. */
@Singleton
final class Facts implements EventReader {
    private final HistoryWriter history;
    private final DeliveryQueue deliveries;
    private final AuditTrail trail;

    Facts(HistoryWriter history, DeliveryQueue deliveries, AuditTrail trail) {
        this.history = history;
        this.deliveries = deliveries;
        this.trail = trail;
    }

    @Override
    public List<Message> reads() {
        return List.of(
                PoolChanged.getDefaultInstance(),
                NodeChanged.getDefaultInstance(),
                SeatEmptied.getDefaultInstance(),
                OperationChanged.getDefaultInstance(),
                HealingStepped.getDefaultInstance(),
                JobChanged.getDefaultInstance(),
                SchedulingChanged.getDefaultInstance(),
                BillingEvent.getDefaultInstance(),
                AuditRecorded.getDefaultInstance());
    }

    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> facts) {
        return history.write(transaction, facts)
                .chain(warnings -> deliveries.add(transaction, Event.select(facts, BillingEvent.class), warnings))
                .chain(() -> trail.store(transaction, Event.select(facts, AuditRecorded.class)));
    }
}
