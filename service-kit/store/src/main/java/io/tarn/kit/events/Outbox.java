package io.tarn.kit.events;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** Stores a transaction's events with it, for the {@link Relay} to send. */
@Singleton
public final class Outbox {
    private final Relay relay;

    Outbox(Relay relay) {
        this.relay = relay;
    }

    public Uni<?> store(Transaction transaction) {
        if (transaction.raised().isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        List<Envelope> envelopes =
                transaction.raised().stream().map(Envelope::of).toList();
        transaction.afterCommit(relay::wake);
        return transaction.execute(
                """
                insert into outbox (id, topic, key, type, time, trace, data)
                select * from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::timestamptz[], $6::text[], $7::bytea[])""",
                envelopes.stream().map(Envelope::id).toArray(String[]::new),
                envelopes.stream().map(Envelope::topic).toArray(String[]::new),
                envelopes.stream().map(Envelope::key).toArray(String[]::new),
                envelopes.stream().map(Envelope::type).toArray(String[]::new),
                envelopes.stream()
                        .map(envelope -> envelope.time().atOffset(ZoneOffset.UTC))
                        .toArray(OffsetDateTime[]::new),
                envelopes.stream().map(envelope -> envelope.trace().id()).toArray(String[]::new),
                envelopes.stream()
                        .map(envelope -> Buffer.buffer(envelope.data()))
                        .toArray(Buffer[]::new));
    }
}
