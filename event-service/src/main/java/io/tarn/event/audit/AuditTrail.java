package io.tarn.event.audit;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.internal.v1.RecordAuditRequest;
import io.tarn.internal.v1.RecordAuditResponse;
import io.tarn.kit.api.Trace;
import io.tarn.kit.audit.AuditRecords;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** Writes the trails. Every record comes by way of the audit topic, and none is ever changed. */
@Startup
@Singleton
public final class AuditTrail {
    private final Database database;

    AuditTrail(Database database, Chores chores, AuditSettings settings) {
        if (settings.retention().compareTo(Duration.ofDays(1)) < 0) {
            throw new IllegalArgumentException("TARN_AUDIT_RETENTION must be a day or more, such as 400d.");
        }
        this.database = database;
        chores.forget("audit_record", "time", settings.retention());
    }

    public Uni<Void> store(Transaction transaction, List<Event<AuditRecorded>> events) {
        List<AuditRecord> records = events.stream()
                .flatMap(event -> event.payload().getRecordsList().stream())
                .toList();
        if (records.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return transaction
                .execute(
                        """
                        insert into audit_record (project, time, user_name, method, pool, outcome, submission, body)
                        select * from unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[],
                            $7::boolean[], $8::bytea[])""",
                        records.stream().map(AuditRecord::getProject).toArray(String[]::new),
                        records.stream()
                                .map(record -> Times.fromProto(record.getTime()).atOffset(ZoneOffset.UTC))
                                .toArray(OffsetDateTime[]::new),
                        records.stream().map(AuditRecord::getUser).toArray(String[]::new),
                        records.stream().map(AuditRecord::getMethod).toArray(String[]::new),
                        records.stream().map(AuditRecord::getPool).toArray(String[]::new),
                        records.stream()
                                .map(record -> record.getOutcome().name())
                                .toArray(String[]::new),
                        records.stream().map(AuditFilter::isSubmission).toArray(Boolean[]::new),
                        records.stream()
                                .map(record -> Buffer.buffer(record.toByteArray()))
                                .toArray(Buffer[]::new))
                .replaceWithVoid();
    }

    /** Each event takes its record's id, so the inbox drops one that the gateway hands in twice. */
    Uni<RecordAuditResponse> publish(RecordAuditRequest request) {
        return database.transact(transaction -> {
            for (AuditRecord record : request.getRecordsList()) {
                transaction.raise(new Event<>(
                        record.getId(),
                        AuditRecords.key(record),
                        Times.fromProto(record.getTime()),
                        new Trace(record.getTraceId()),
                        AuditRecorded.newBuilder().addRecords(record).build()));
            }
            return Uni.createFrom().item(RecordAuditResponse.getDefaultInstance());
        });
    }
}
