package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.identity.Identity;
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
import io.tarn.api.v1.Reason;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One Kubernetes node, as the machine that it is to Tarn. Confined to the agent's loop, except where it says. */
final class ClusterMachine implements Machine, AutoCloseable {
    private static final Duration REFRESH = Duration.ofMillis(500);
    private static final Duration PRUNING = Duration.ofHours(1);

    /** Far longer than node-service would send a run again whose end it has stored. */
    private static final Duration RUNS_REMEMBERED = Duration.ofDays(7);

    private final Services services;
    private final NodeFolder folder;
    private final NodeView view;
    private final PodWorkload workload;

    private volatile boolean shutOut;
    private volatile boolean spent;
    private volatile boolean closed;
    private Session session;
    private Host host;
    private Health health = Health.getDefaultInstance();
    private boolean started;
    private String latestStep = "";
    private Provisioned lastProvisioned = Provisioned.getDefaultInstance();

    /** From any thread. */
    ClusterMachine(Services services, NodeFolder folder, NodeView view) throws IOException {
        this.services = services;
        this.folder = folder;
        this.view = view;
        this.host = folder.enrolled();
        this.workload = new PodWorkload(services, view, folder.journal(), this::host);
        this.session = sessionAs(folder.identity());
    }

    /** From any thread. */
    void start() {
        repeat(REFRESH, this::refresh);
        repeat(Unreported.TICK, workload::lookForOutput);
        repeat(PRUNING, () -> folder.journal().prune(Instant.now().minus(RUNS_REMEMBERED)));
    }

    /** From any thread: whether Tarn refuses its credential. Its pods are still looked after. */
    boolean isShutOut() {
        return shutOut;
    }

    /** From any thread: whether it is shut out, and has neither a node nor a run that goes on. */
    boolean isSpent() {
        return spent;
    }

    /** Off the loop, while it is shut out. Blocks, and throws as {@link NodeFolder#rejoin} does. */
    void rejoin(String token) throws IOException {
        Identity identity = folder.rejoin(services.gateway(), token);
        shutOut = false;
        services.loop().execute(() -> {
            session = sessionAs(identity);
            session.start();
        });
    }

    /** From any thread. Pods go on running. */
    @Override
    public void close() {
        closed = true;
        services.loop().execute(() -> session.disconnect());
        view.close();
    }

    private void repeat(Duration period, Loop.Task task) {
        services.loop().execute(() -> {
            if (!closed) {
                task.run();
                services.loop().after(period, () -> repeat(period, task));
            }
        });
    }

    private Session sessionAs(Identity identity) {
        String name = folder.enrolled().getName();
        return new Session(
                services.gateway(),
                services.loop(),
                new SavedCredentials(folder.path(), identity),
                this,
                workload,
                Session.PATIENCE,
                new Session.Listener(notice -> services.log().accept(name + ": " + notice), this::rejected));
    }

    private void rejected(Refusal refusal) {
        shutOut = refusal.reason() == Reason.UNAUTHENTICATED;
        String why;
        if (shutOut) {
            why = (AgentCredentials.isRevocation(refusal)
                            ? "Its credential has been revoked."
                            : "Tarn does not know its credential.")
                    + " To let it in again, put the token from 'tarn machine join-command --machine "
                    + (session.machineName().isEmpty() ? "MACHINE" : session.machineName())
                    + "' in the --join-token-file.";
        } else {
            why = refusal.getMessage();
        }
        services.log()
                .accept(folder.enrolled().getName() + " is no longer offered: " + why
                        + " For it to enrol as a new machine, stop the agent and delete " + folder.path() + ".");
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
        spent = shutOut && view.node().isEmpty() && workload.isIdle();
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
