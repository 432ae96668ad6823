package io.tarn.agent;

import io.tarn.agent.accelerators.AcceleratorOptions;
import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.health.HealthOptions;
import io.tarn.agent.host.HostRoot;
import io.tarn.agent.session.Trust;
import io.tarn.contracts.Refusal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the operator tells a real agent. Null leaves a value to the agent.
 *
 * @param address the gateway, as {@code https://host:port} or {@code http://host:port}
 * @param rejoinTokens asked, with the refusal, for a token made for this machine when Tarn refuses its credential
 * @param joinTokens asked only when the machine has to enrol; empty if there is no token to be had
 * @param flavor heeded at enrolment
 * @param workFolder where runs' folders go: by default /var/lib/tarn as root, and otherwise in the state folder
 * @param users Unix user names, by the Tarn user's name or id
 * @param limits whether jobs are held to the CPU and memory that they asked for, where the machine can do that
 * @param retention how long a finished run's folder is kept
 */
public record AgentOptions(
        URI address,
        Trust trust,
        Path stateFolder,
        Supplier<Optional<String>> joinTokens,
        Function<Refusal, Optional<String>> rejoinTokens,
        @Nullable String flavor,
        @Nullable String name,
        @Nullable Integer cpuMillis,
        @Nullable Long memoryBytes,
        List<Path> sharedPaths,
        @Nullable Path workFolder,
        Map<String, String> users,
        UidRange uidRange,
        boolean limits,
        Duration retention,
        HostRoot hostRoot,
        AcceleratorOptions accelerators,
        ContainerOptions containers,
        HealthOptions health) {
    public static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    public AgentOptions {
        sharedPaths = List.copyOf(sharedPaths);
        users = Map.copyOf(users);
        if (cpuMillis != null && cpuMillis <= 0) {
            throw new AgentException("A machine needs more than 0 CPUs.");
        }
        if (memoryBytes != null && memoryBytes <= 0) {
            throw new AgentException("A machine needs more than 0 bytes of memory.");
        }
        if (retention.isNegative()) {
            throw new AgentException("The time for which folders are kept cannot be negative.");
        }
    }

    public static Builder builder(URI address, Path stateFolder) {
        return new Builder(address, stateFolder);
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private final URI address;
        private final Path stateFolder;
        private Trust trust = Trust.SYSTEM;
        private Supplier<Optional<String>> joinTokens = Optional::empty;
        private Function<Refusal, Optional<String>> rejoinTokens = refusal -> Optional.empty();
        private @Nullable String flavor;
        private @Nullable String name;
        private @Nullable Integer cpuMillis;
        private @Nullable Long memoryBytes;
        private List<Path> sharedPaths = List.of();
        private @Nullable Path workFolder;
        private Map<String, String> users = Map.of();
        private UidRange uidRange = UidRange.DEFAULT;
        private boolean limits = true;
        private Duration retention = DEFAULT_RETENTION;
        private HostRoot hostRoot = HostRoot.OWN;
        private AcceleratorOptions accelerators = AcceleratorOptions.DEFAULT;
        private ContainerOptions containers = ContainerOptions.NONE;
        private HealthOptions health = HealthOptions.DEFAULT;

        private Builder(URI address, Path stateFolder) {
            this.address = address;
            this.stateFolder = stateFolder;
        }

        public Builder trust(Trust trust) {
            this.trust = trust;
            return this;
        }

        public Builder rejoinToken(@Nullable String rejoinToken) {
            return rejoinTokens(refusal -> Optional.ofNullable(rejoinToken));
        }

        public Builder rejoinTokens(Function<Refusal, Optional<String>> rejoinTokens) {
            this.rejoinTokens = rejoinTokens;
            return this;
        }

        public Builder joinTokens(Supplier<Optional<String>> joinTokens) {
            this.joinTokens = joinTokens;
            return this;
        }

        public Builder flavor(@Nullable String flavor) {
            this.flavor = flavor;
            return this;
        }

        public Builder name(@Nullable String name) {
            this.name = name;
            return this;
        }

        public Builder cpuMillis(@Nullable Integer cpuMillis) {
            this.cpuMillis = cpuMillis;
            return this;
        }

        public Builder memoryBytes(@Nullable Long memoryBytes) {
            this.memoryBytes = memoryBytes;
            return this;
        }

        public Builder sharedPaths(List<Path> sharedPaths) {
            this.sharedPaths = sharedPaths;
            return this;
        }

        public Builder workFolder(@Nullable Path workFolder) {
            this.workFolder = workFolder;
            return this;
        }

        public Builder users(Map<String, String> users) {
            this.users = users;
            return this;
        }

        public Builder uidRange(UidRange uidRange) {
            this.uidRange = uidRange;
            return this;
        }

        public Builder limits(boolean limits) {
            this.limits = limits;
            return this;
        }

        public Builder retention(Duration retention) {
            this.retention = retention;
            return this;
        }

        public Builder hostRoot(HostRoot hostRoot) {
            this.hostRoot = hostRoot;
            return this;
        }

        public Builder accelerators(AcceleratorOptions accelerators) {
            this.accelerators = accelerators;
            return this;
        }

        public Builder containers(ContainerOptions containers) {
            this.containers = containers;
            return this;
        }

        public Builder health(HealthOptions health) {
            this.health = health;
            return this;
        }

        public AgentOptions build() {
            return new AgentOptions(
                    address,
                    trust,
                    stateFolder,
                    joinTokens,
                    rejoinTokens,
                    flavor,
                    name,
                    cpuMillis,
                    memoryBytes,
                    sharedPaths,
                    workFolder,
                    users,
                    uidRange,
                    limits,
                    retention,
                    hostRoot,
                    accelerators,
                    containers,
                    health);
        }
    }
}
