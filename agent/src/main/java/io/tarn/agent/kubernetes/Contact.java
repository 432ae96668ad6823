package io.tarn.agent.kubernetes;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.tarn.agent.AgentException;
import io.tarn.agent.session.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Whether the cluster's API answers. A watch that has lost it only goes quiet, so it is asked at intervals. */
final class Contact {
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int BAD_REQUEST = 400;
    private static final int UNAUTHORIZED = 401;

    private final Cluster cluster;
    private final KubernetesOptions options;
    private final Consumer<String> log;
    private final String api;

    private Instant lastAsked = Instant.now();
    private Instant lastAnswered = Instant.now();
    private volatile Optional<String> outage = Optional.empty();

    Contact(Cluster cluster, KubernetesOptions options, Consumer<String> log) {
        this.cluster = cluster;
        this.options = options;
        this.log = log;
        this.api = "Kubernetes at " + options.access().server();
    }

    /** Waits until the API answers, and checks that it allows all that is needed. False if the agent is stopped first. */
    boolean establish(Outcome outcome) throws InterruptedException {
        String told = "";
        do {
            try {
                checkRights();
                cluster.probe(options.selector());
                lastAnswered = Instant.now();
                return true;
            } catch (KubernetesClientException e) {
                String why = Cluster.describe(e);
                if (Cluster.statusOf(e) == UNAUTHORIZED) {
                    throw new AgentException(api + " does not accept the agent's credential.", e);
                } else if (Cluster.statusOf(e) == BAD_REQUEST) {
                    throw new AgentException(api + " does not accept the selector: " + why, e);
                } else if (!why.equals(told)) {
                    told = why;
                    log.accept("Waiting for " + api + ": " + why);
                }
            }
        } while (!outcome.await(PAUSE));
        return false;
    }

    private void checkRights() {
        String lacking = Right.NEEDED.stream()
                .filter(right -> !cluster.allows(right))
                .map(right -> right.describe(options.pods().namespace()))
                .collect(joining(", "));
        if (!lacking.isEmpty()) {
            throw new AgentException(api + " does not let the agent " + lacking
                    + ". The manifest deploy/kubernetes/agent-rights.yaml grants all that it needs.");
        }
    }

    /** Blocks while it asks. */
    void checkIfDue() {
        if (Instant.now().isBefore(lastAsked.plus(INTERVAL))) {
            return;
        }
        lastAsked = Instant.now();
        try {
            cluster.probe(options.selector());
            lastAnswered = Instant.now();
            outage.ifPresent(over -> log.accept(api + " answers again."));
            outage = Optional.empty();
        } catch (KubernetesClientException e) {
            if (outage.isEmpty() && Instant.now().isAfter(lastAnswered.plus(PATIENCE))) {
                // Tenants read a node's faults, and the cluster's address is none of their business.
                outage = Optional.of("Its agent cannot reach the Kubernetes API.");
                log.accept("Trying to reach " + api + ": " + Cluster.describe(e));
            }
        }
    }

    /** From any thread. */
    Optional<String> outage() {
        return outage;
    }
}
