package io.tarn.event.webhooks;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/** Sends the deliveries that are due. It never waits for a receiver, and holds no transaction while one answers. */
@Singleton
final class Courier {
    private static final Logger LOG = Logger.getLogger(Courier.class);
    private static final int MOST_UNDER_WAY = 256;

    private final Database database;
    private final Signals signals;
    private final WebhookSender sender;
    private final MeterProvider<Counter> attempts;
    private final AtomicInteger underWay = new AtomicInteger();
    private volatile Cancellable rounds = () -> {};

    Courier(Database database, Signals signals, WebhookSender sender, MeterRegistry metrics) {
        this.database = database;
        this.signals = signals;
        this.sender = sender;
        this.attempts = Counter.builder("tarn.webhook.attempts")
                .description("Attempts at webhook deliveries, by the state in which they left the delivery")
                .withRegistry(metrics);
    }

    void start(@Observes StartupEvent startup) {
        // A round never finds what would end the wait, so there is one at each signal and one each second.
        rounds = signals.until(DeliveryQueue.DUE, () -> round().replaceWith(Optional.empty()))
                .onFailure()
                .invoke(failure -> LOG.warnf("Webhook deliveries wait: %s", failure.toString()))
                .onFailure()
                .retry()
                .withBackOff(Duration.ofSeconds(1), Duration.ofSeconds(5))
                .indefinitely()
                .subscribe()
                .with(never -> {});
    }

    void stop(@Observes ShutdownEvent shutdown) {
        rounds.cancel();
    }

    private Uni<?> round() {
        return database.transact(transaction -> Attempt.claim(transaction, MOST_UNDER_WAY - underWay.get()))
                .invoke(claimed -> claimed.forEach(this::make));
    }

    private void make(Attempt attempt) {
        underWay.incrementAndGet();
        database.transact(transaction -> AllowedHosts.check(transaction, Destination.parse(attempt.url())))
                .chain(allowed -> allowed instanceof Decision.Refused<Destination> refused
                        ? Uni.createFrom().item(Answer.none(refused.refusal().getMessage()))
                        : sender.send(allowed.orThrow(), attempt.secret(), attempt.id(), attempt.payload()))
                .chain(answer -> database.transact(transaction -> {
                    signals.sendAfterCommit(transaction, DeliveryQueue.DUE);
                    return attempt.finish(
                            transaction, answer, ThreadLocalRandom.current().nextDouble());
                }))
                .eventually(() -> {
                    underWay.decrementAndGet();
                })
                .subscribe()
                .with(
                        state -> attempts.withTag("state", state.name()).increment(),
                        failure -> LOG.warnf("Webhook %s will be made again: %s", attempt, failure.toString()));
    }
}
