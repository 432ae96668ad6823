package io.tarn.event.history;

import io.tarn.api.v1.Event;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "pool_event")
@IdClass(EventRow.Key.class)
class EventRow {
    @Id
    String poolId;

    @Id
    long cursor;

    String cause;
    String subject;

    @Enumerated(EnumType.STRING)
    Event.Type type;

    Instant time;
    byte[] body;

    EventRow() {}

    EventRow(String poolId, long cursor, Event event) {
        this.poolId = poolId;
        this.cursor = cursor;
        this.cause = event.getCause();
        this.subject = event.getSubject();
        this.type = event.getType();
        this.time = Times.fromProto(event.getTime());
        this.body = event.toByteArray();
    }

    boolean warnsOfPoolOrNode() {
        return type == Event.Type.WARNING
                && !cause.equals(Cause.JOB_STATUS.label())
                && !cause.equals(Cause.POOL_TERM.label());
    }

    Event toProto() {
        return Blobs.read(Event.parser(), body).toBuilder()
                .setCursor(Cursors.of(poolId, cursor))
                .build();
    }

    record Key(String poolId, long cursor) {}
}
