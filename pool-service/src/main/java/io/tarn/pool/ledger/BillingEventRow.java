package io.tarn.pool.ledger;

import io.tarn.api.v1.BillingEvent;
import io.tarn.kit.store.Blobs;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "billing_event")
class BillingEventRow {
    @Id
    String id;

    String project;
    long sequence;

    @Nullable
    String orderId;

    @Nullable
    String orderPool;

    byte[] data;

    BillingEventRow() {}

    BillingEventRow(BillingEvent event) {
        this.id = event.getId();
        this.project = event.getProject();
        this.sequence = event.getSequence();
        this.orderId = event.hasOrder() ? event.getOrder().getId() : null;
        this.orderPool = event.hasOrder() ? event.getOrder().getPool() : null;
        this.data = event.toByteArray();
    }

    BillingEvent toProto() {
        return Blobs.read(BillingEvent.parser(), data);
    }
}
