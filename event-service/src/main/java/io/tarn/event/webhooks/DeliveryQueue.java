package io.tarn.event.webhooks;

import static java.time.ZoneOffset.UTC;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.PoolWarning;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Makes deliveries, as rows, in the transaction that learns of their events. The {@link Courier} sends them. */
@Singleton
public final class DeliveryQueue {
    /** Signalled when there may be something to send. */
    static final String DUE = "deliveries";

    private static final Duration KEPT = Duration.ofDays(30);

    private final Signals signals;

    DeliveryQueue(Signals signals, Chores chores) {
        this.signals = signals;
        chores.forget("webhook_delivery", "create_time", KEPT);
    }

    public Uni<Void> add(Transaction transaction, List<Event<BillingEvent>> billing, List<PoolWarning> warnings) {
        List<Notice> notices = Stream.concat(
                        billing.stream().map(Notice::of), warnings.stream().map(Notice::of))
                .toList();
        if (notices.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Object projects = notices.stream().map(Notice::project).distinct().toArray(String[]::new);
        return transaction
                .select("""
                        select id, project, unnest(types) from webhook
                        where id in (select id from webhook where project = any ($1) and not disabled for key share)""", projects)
                .map(wishes -> notices.stream()
                        .flatMap(notice -> wishes.stream()
                                .filter(wish -> wish[1].equals(notice.project()) && wish[2].equals(notice.type()))
                                .map(wish -> new Addressed((String) wish[0], notice)))
                        .toList())
                .chain(addressed -> insert(transaction, addressed));
    }

    Uni<Void> add(Transaction transaction, String webhookId, Notice notice) {
        return insert(transaction, List.of(new Addressed(webhookId, notice)));
    }

    private Uni<Void> insert(Transaction transaction, List<Addressed> all) {
        if (all.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        signals.sendAfterCommit(transaction, DUE);
        return transaction
                .execute(
                        """
                        insert into webhook_delivery (id, webhook_id, type, payload, state, create_time, next_attempt_time)
                        select *, 'PENDING', $5::timestamptz, $5::timestamptz
                        from unnest($1::text[], $2::text[], $3::text[], $4::text[])
                        on conflict (id) do nothing""",
                        all.stream()
                                .map(each -> each.notice().deliveryId(each.webhookId()))
                                .toArray(String[]::new),
                        all.stream().map(Addressed::webhookId).toArray(String[]::new),
                        all.stream().map(each -> each.notice().type()).toArray(String[]::new),
                        all.stream().map(each -> each.notice().payload()).toArray(String[]::new),
                        transaction.now().atOffset(UTC))
                .replaceWithVoid();
    }

    private record Addressed(String webhookId, Notice notice) {}
}
