package io.tarn.node.provisioning;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

@ConfigMapping(prefix = "tarn.provisioner")
public interface ProvisionerSettings {
    Optional<String> reboot();

    Optional<String> installSystem();

    Optional<String> installDriver();

    /** For a program to exit, and for an agent to wipe its machine. */
    @WithDefault("1h")
    Duration timeout();

    /** For the agent to show the effect, once the program has exited. */
    @WithDefault("15m")
    Duration returnTimeout();

    /** How many programs one replica runs at a time. */
    @WithDefault("32")
    int concurrency();

    /** Holds each machine's lock, and how its last program ended. */
    @WithDefault("${user.home}/.local/state/tarn/provisioner")
    String folder();
}
