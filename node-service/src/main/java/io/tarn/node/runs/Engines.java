package io.tarn.node.runs;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.kit.rules.Rule;

/** Keeps a run that names an image from an agent with no container engine: an older one would run it on the host. */
@Rule
public final class Engines {
    private Engines() {}

    public static boolean suffice(Host host, RunSpec run) {
        return run.getImage().isEmpty() || !host.getContainerEngine().isEmpty();
    }
}
