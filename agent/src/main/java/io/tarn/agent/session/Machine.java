package io.tarn.agent.session;

import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import java.io.IOException;

/**
 * The machine itself, real or simulated, as its {@link Session} sees it. Called on the session's loop, and never blocks.
 * Whenever one of its answers changes, it calls {@link Session#machineChanged}.
 */
public interface Machine {
    Host host();

    Health health();

    /** Begins the step in place of any other, unless it is under way already. */
    void provision(Provision step) throws IOException;

    /** How the last step to finish went; with an empty id if there was none. */
    Provisioned lastProvisioned();
}
