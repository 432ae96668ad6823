package io.tarn.gateway.pipeline;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Caller;
import io.tarn.kit.rules.Limits;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Counts each caller's calls afresh every second, so it remembers no more than one second's callers. */
@Singleton
public final class RateLimit {
    private final Allowance calls;
    private final Refusal tooFast;
    private final Clock clock;

    RateLimit(Limits limits, Clock clock) {
        int rate = limits.requestRate();
        this.calls = new Allowance(rate, Duration.ofSeconds(1));
        this.tooFast = new Refusal(
                        Reason.RATE_LIMITED,
                        "The limit is " + rate + " requests a second a caller. Try again in a second.")
                .with("limit", rate);
        this.clock = clock;
    }

    /** Agents and those who have yet to sign in are one anonymous caller here, so a limit would let any of them shut out all. */
    public void count(Caller caller) {
        if (!caller.equals(Caller.ANONYMOUS) && !caller.isGateway() && !calls.take(caller.id(), clock.instant())) {
            throw tooFast;
        }
    }
}
