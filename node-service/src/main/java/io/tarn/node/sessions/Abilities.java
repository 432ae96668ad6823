package io.tarn.node.sessions;

import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Hello.Ability;
import io.tarn.agent.v1.RunSpec;
import io.tarn.kit.rules.Rule;
import java.util.Optional;
import java.util.Set;

/** What an agent has said that it can do. It would pass over anything else in silence, so it is never asked. */
@Rule
record Abilities(Set<Ability> declared, boolean simulated) {
    static Abilities of(Hello hello) {
        return new Abilities(
                Set.copyOf(hello.getAbilitiesList()), hello.getHost().getSimulated());
    }

    /** Why it cannot be given the run, if so. */
    Optional<String> obstacleTo(RunSpec run) {
        if (run.getSecretNamesCount() > 0 && !declared.contains(Ability.SECRETS)) {
            return Optional.of(cannot("give a job secrets"));
        }
        if (run.hasIdleTimeout() && !declared.contains(Ability.TUNNELS)) {
            return Optional.of(cannot("tell when a job is idle"));
        }
        return Optional.empty();
    }

    Optional<String> obstacleToTunnels() {
        return declared.contains(Ability.TUNNELS)
                ? Optional.empty()
                : Optional.of(cannot("run a command in a job or forward a port"));
    }

    private String cannot(String what) {
        return simulated
                ? "The job's machine is simulated, so it cannot " + what + "."
                : "The agent of the job's machine cannot " + what + ": it is an older one, or runs jobs on Kubernetes.";
    }
}
