package io.tarn.kit.events;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** A service is not ready before it has reached Kafka, or while a batch of events keeps failing. */
@Readiness
@Singleton
final class EventsHealth implements HealthCheck {
    private final Relay relay;
    private final Inbox inbox;

    EventsHealth(Relay relay, Inbox inbox) {
        this.relay = relay;
        this.inbox = inbox;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("Events")
                .withData("topicsExist", relay.topicsExist())
                .withData("inboxStuck", inbox.isStuck())
                .status(relay.topicsExist() && !inbox.isStuck())
                .build();
    }
}
