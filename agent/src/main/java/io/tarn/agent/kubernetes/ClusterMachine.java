package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.identity.SavedCredentials;
import io.tarn.agent.runs.Unreported;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Machine;
import io.tarn.agent.session.Session;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One Kubernetes node, as the machine that it is to Tarn. Confined to the agent's loop. */
final class ClusterMachine implements Machine {
    private static final Duration REFRESH = Duration.ofMillis(500);
    private static final Duration PRUNING = Duration.ofHours(1);

    /** Far longer than node-service would send a run again whose end it has stored. */
    private static final Duration RUNS_REMEMBERED = Duration.ofDays(7);

    private final Services services;
    private final NodeView view;
    private final PodWorkload workload;
    private final Session session;

    private Host host;
    private Health health = Health.getDefaultInstance();
    private boolean started;
    private String latestStep = "";
    private Provisioned lastProvisioned = Provisioned.getDefaultInstance();

    private ClusterMachine(Services services, NodeFolder folder, NodeView view) throws IOException {
        this.services = services;
        this.view = view;
        this.host = folder.enrolled();
        this.workload = new PodWorkload(services, view, folder.journal(), this::host);
        String name = host.getName();
        var listener = new Session.Listener(
                notice -> services.log().accept(name + ": " + notice),
                refusal -> services.log()
                        .accept(name + " is no longer offered: " + refusal.getMessage() + " Its state is in "
                                + folder.path() + "."));
        this.session = new Session(
                services.gateway(),
                services.loop(),
                new SavedCredentials(folder.path(), folder.identity()),
                this,
                workload,
                Session.PATIENCE,
                listener);
    }

    /** From any thread. The machine lasts until the loop is closed. */
    static void start(Services services, NodeFolder folder, NodeView view) {
        Loop loop = services.loop();
        loop.execute(() -> {
            ClusterMachine machine = new ClusterMachine(services, folder, view);
            loop.repeat(REFRESH, machine::refresh);
            loop.repeat(Unreported.TICK, machine.workload::lookForOutput);
            loop.repeat(PRUNING, () -> folder.journal().prune(Instant.now().minus(RUNS_REMEMBERED)));
        });
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public Health health() {
        return health;
    }

    /** Only the totals: what is used is known to the kubelet alone. */
    @Override
    public CompletableFuture<Reading> read(Duration patience) {
        return CompletableFuture.completedFuture(Reading.newBuilder()
                .setCpuTotalMillis(host.getSize().getCpuMillis())
                .setMemoryTotalBytes(host.getSize().getMemoryBytes())
                .build());
    }

    @Override
    public Provisioned lastProvisioned() {
        return lastProvisioned;
    }

    @Override
    public void provision(Provision step) throws IOException {
        if (step.getId().equals(latestStep)) {
            return;
        }
        latestStep = step.getId();
        Provisioned.Builder outcome = Provisioned.newBuilder().setId(step.getId());
        if (step.getAction() == Provision.Action.WIPE) {
            var unused = workload.wipe(project -> true)
                    .thenRun(() -> finish(outcome.setHost(host).setHealth(health)));
        } else {
            finish(outcome.setFailure("The Kubernetes agent cannot do " + step.getAction() + "."));
        }
    }

    private void finish(Provisioned.Builder outcome) {
        if (outcome.getId().equals(latestStep)) {
            lastProvisioned = outcome.build();
        }
    }

    private void refresh() throws IOException {
        // Until the node's pods are known, so is neither its size nor what has become of its runs.
        if (!view.isFilled()) {
            return;
        }
        measure();
        if (!started) {
            started = true;
            session.start();
        }
        workload.advance();
        session.machineChanged();
    }

    private void measure() {
        Optional<Node> node = view.node();
        Health.Builder found = Health.newBuilder();
        if (node.isPresent()) {
            String resource = services.pods().acceleratorResource();
            List<Pod> others = view.otherPods(Instant.now());
            host = NodeOffer.host(node.get(), host.getFingerprint(), others, resource);
            found.mergeFrom(NodeOffer.health(node.get()))
                    .addAllTakenAccelerators(NodeOffer.takenAccelerators(
                            host.getSize().getAccelerators(),
                            Requests.of(others, resource).intValue(),
                            workload.heldAccelerators()));
        } else {
            found.addFaults(NodeOffer.fault(
                    Fault.Kind.CHECK_FAILED,
                    "The node has left the cluster, or no longer matches the agent's selector."));
        }
        services.outage().get().ifPresent(why -> found.addFaults(NodeOffer.fault(Fault.Kind.CHECK_FAILED, why)));
        health = found.build();
    }
}
