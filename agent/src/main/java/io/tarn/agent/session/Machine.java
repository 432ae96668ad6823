package io.tarn.agent.session;

import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The machine itself, real or simulated, as its {@link Session} sees it. Called on the session's loop, and never blocks.
 * Whenever one of its answers changes, it calls {@link Session#machineChanged}.
 */
public interface Machine {
    Host host();

    Health health();

    /**
     * All of a reading but its time and its runs. Completes on any thread.
     *
     * @param patience how long it may wait for the accelerators, whose values are otherwise left out
     */
    CompletableFuture<Reading> read(Duration patience);

    /** Begins the step in place of any other, unless it is under way already. */
    void provision(Provision step) throws IOException;

    /** How the last step to finish went; with an empty id if there was none. */
    Provisioned lastProvisioned();
}
