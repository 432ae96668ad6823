package io.tarn.node.machines;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Enforcement;
import io.tarn.kit.rules.Rule;
import io.tarn.node.AgentText;

/** What a machine and its node say of jobs' limits. */
@Rule
public final class Enforcements {
    private Enforcements() {}

    public static Enforcement of(Host host) {
        String message = host.hasEnforcement()
                ? AgentText.storable(host.getEnforcement().getMessage())
                : "CPU and memory limits are not enforced: "
                        + (host.getSimulated() ? "the machine is simulated." : "its agent predates them.");
        return host.getEnforcement().toBuilder().setMessage(message).build();
    }
}
