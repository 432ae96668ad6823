package io.tarn.event.webhooks;

import static java.time.ZoneOffset.UTC;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.WebhookDelivery.State;
import io.tarn.kit.store.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One try at a delivery. It holds a lease on its webhook, so each receiver has one request at a time whichever replica
 * sends it. If the process dies the lease runs out, and the delivery is still due.
 *
 * @param number from 1
 */
record Attempt(String webhookId, String url, String secret, String id, String type, String payload, int number) {
    private static final Duration LEASE = WebhookSender.DEADLINE.multipliedBy(2);
    private static final Duration REST_WHEN_OVERLOADED = Duration.ofSeconds(5);
    private static final String CLAIM_DUE = """
                        with due as (
                            select w.id as webhook_id, d.id, d.type, d.payload, d.attempts
                            from webhook w cross join lateral (
                                select * from webhook_delivery where webhook_id = w.id and next_attempt_time <= $1
                                order by next_attempt_time, position limit 1) d
                            where w.busy_until <= $1
                            order by w.busy_until limit $3
                            for no key update of w skip locked)
                        update webhook set busy_until = $2 from due where webhook.id = due.webhook_id
                        returning webhook.id, url, secret, due.id, due.type, due.payload, due.attempts""";

    /** The longest-due delivery of each webhook that is free, from those webhooks that have waited longest. */
    static Uni<List<Attempt>> claim(Transaction transaction, long most) {
        Instant now = transaction.now();
        return transaction
                .select(CLAIM_DUE, now.atOffset(UTC), now.plus(LEASE).atOffset(UTC), most)
                .map(rows -> rows.stream()
                        .map(row -> new Attempt(
                                (String) row[0],
                                (String) row[1],
                                (String) row[2],
                                (String) row[3],
                                (String) row[4],
                                (String) row[5],
                                (Integer) row[6] + 1))
                        .toList());
    }

    /** Stores how it went, and ends the lease. Gives the delivery's new state. */
    Uni<State> finish(Transaction transaction, Answer answer, double jitter) {
        Instant now = transaction.now();
        Optional<Duration> pause = isTest() ? Optional.empty() : Retries.pause(number, answer, jitter);
        State state = answer.succeeded() ? State.DELIVERED : pause.isPresent() ? State.PENDING : State.FAILED;
        return transaction
                .execute(
                        "update webhook set busy_until = $2, disabled = $3 or (disabled and not $4) where id = $1",
                        webhookId,
                        (answer.overloaded() ? now.plus(REST_WHEN_OVERLOADED) : now).atOffset(UTC),
                        answer.gone(),
                        isTest() && answer.succeeded())
                .chain(() -> transaction.execute(
                        """
                        update webhook_delivery
                        set state = $2::text, attempts = $3, response_status = nullif($4, 0), problem = $5,
                            last_attempt_time = $6, next_attempt_time = case when $2::text = 'PENDING' then $7::timestamptz end
                        where id = $1 and state = 'PENDING'""",
                        id,
                        state.name(),
                        number,
                        answer.status(),
                        answer.problem(),
                        now.atOffset(UTC),
                        now.plus(pause.orElse(Duration.ZERO)).atOffset(UTC)))
                .call(() -> answer.gone()
                        ? abandonTheRest(transaction)
                        : Uni.createFrom().voidItem())
                .replaceWith(state);
    }

    private Uni<?> abandonTheRest(Transaction transaction) {
        return transaction.execute("""
                update webhook_delivery
                set state = 'FAILED', next_attempt_time = null, problem = 'The webhook was disabled.'
                where webhook_id = $1 and next_attempt_time is not null""", webhookId);
    }

    private boolean isTest() {
        return type.equals(Notice.TEST);
    }

    /** Leaves out the secret and the URL. */
    @Override
    public String toString() {
        return "attempt " + number + " at " + id;
    }
}
