package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.identity.StateFolder;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.v1.EnrolResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Offers a cluster's selected nodes as machines, over one connection to the gateway. */
public final class KubernetesAgent implements AutoCloseable {
    private static final Duration SEARCH_PERIOD = Duration.ofMillis(250);
    private static final Duration AFTER_SILENCE = Duration.ofSeconds(2);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    private final Gateway gateway;
    private final KubernetesOptions options;
    private final Consumer<String> log;
    private final Outcome outcome = new Outcome();

    // By the node's name.
    private final Map<String, ClusterMachine> offered = new HashMap<>();
    private final Map<String, Instant> nextEnrolment = new HashMap<>();
    private final Map<String, String> refusedTokens = new HashMap<>();

    /** @param log takes sentences for the operator, from any thread */
    public KubernetesAgent(Gateway gateway, KubernetesOptions options, Consumer<String> log) {
        this.gateway = gateway;
        this.options = options;
        this.log = log;
    }

    /**
     * Serves until {@link #close}, enrolling nodes as they appear. Waits for a cluster or a control plane that is down.
     *
     * @throws AgentException for anything that the operator has to put right
     */
    public void run() throws InterruptedException {
        try (StateFolder state = StateFolder.lock(options.stateFolder());
                Cluster cluster = new Cluster(options.access(), options.pods().namespace())) {
            Contact contact = new Contact(cluster, options, log);
            if (contact.establish(outcome)) {
                keepToOneNamespace(state.path().resolve("namespace"));
                serve(cluster, contact, state.path().resolve("nodes"));
            }
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** Makes {@link #run} return, from any thread. Pods go on running. */
    @Override
    public void close() {
        outcome.stop();
    }

    /** In another, the agent would take its runs for lost and leave their pods running. */
    private void keepToOneNamespace(Path file) throws IOException {
        String namespace = options.pods().namespace();
        if (!Files.exists(file)) {
            Disk.replace(file, namespace);
        } else if (!Files.readString(file).equals(namespace)) {
            throw new AgentException("This agent's pods are in the namespace " + Files.readString(file)
                    + ". To move to " + namespace + ", let its jobs end and delete " + file + ".");
        }
    }

    private void serve(Cluster cluster, Contact contact, Path folders) throws IOException, InterruptedException {
        try (Watched<Node> nodes = cluster.watchNodes(options.selector());
                Loop loop = new Loop("kubernetes-agent", outcome::fail)) {
            Services services = new Services(loop, gateway, cluster, options.pods(), contact::outage, log);
            while (!nodes.isFilled()) {
                if (outcome.await(SEARCH_PERIOD)) {
                    return;
                }
            }
            log.accept("Nodes that match " + options.selector() + ": "
                    + nodes.all().size() + ".");
            // A node that has gone meanwhile still owes the ends of its runs.
            for (Path path : Disk.list(folders)) {
                Optional<NodeFolder> folder = NodeFolder.load(path);
                if (folder.isPresent()
                        && (nodes.find(folder.get().enrolled().getName()).isPresent()
                                || !folder.get().journal().active().isEmpty())) {
                    offer(services, nodes, folder.get());
                }
            }
            do {
                offerNewNodes(services, nodes, folders);
                tendShutOutNodes();
                contact.checkIfDue();
            } while (!outcome.await(SEARCH_PERIOD));
        } finally {
            offered.values().forEach(ClusterMachine::close);
        }
    }

    private void offerNewNodes(Services services, Watched<Node> nodes, Path folders) throws IOException {
        for (Node node : nodes.all()) {
            String name = node.getMetadata().getName();
            if (!offered.containsKey(name)
                    && NodeOffer.isUsable(node)
                    && Instant.now().isAfter(nextEnrolment.getOrDefault(name, Instant.EPOCH))) {
                Path path = folders.resolve(name);
                if (NodeFolder.load(path).isEmpty()) {
                    enrol(path, node);
                }
                Optional<NodeFolder> folder = NodeFolder.load(path);
                if (folder.isPresent()) {
                    offer(services, nodes, folder.get());
                }
            }
        }
    }

    /** A node that is refused, as when the join token has expired, must not take the others down. */
    private void enrol(Path path, Node node) throws IOException {
        String name = node.getMetadata().getName();
        try {
            Optional<EnrolResponse> answer = NodeFolder.enrol(path, node, gateway, options);
            if (answer.isPresent()) {
                log.accept(name + ": Enrolled as the machine " + answer.get().getMachineName() + ", of flavor "
                        + answer.get().getFlavor() + "."
                        + (answer.get().getApproved() ? "" : " It is PENDING until a platform-admin approves it."));
            } else if (nextEnrolment.put(name, Instant.now().plus(AFTER_SILENCE)) == null) {
                log.accept(name + ": Waiting for Tarn at " + gateway.address() + " to answer.");
            }
        } catch (RuntimeException e) {
            nextEnrolment.put(name, Instant.now().plus(AFTER_REFUSAL));
            log.accept(name + " is not offered yet: " + e.getMessage());
        }
    }

    private void tendShutOutNodes() throws IOException {
        for (var node : Map.copyOf(offered).entrySet()) {
            if (node.getValue().isSpent()) {
                node.getValue().close();
                List.of(offered, nextEnrolment, refusedTokens).forEach(byName -> byName.remove(node.getKey()));
                log.accept(node.getKey() + " has left both the cluster and Tarn, and is no longer watched.");
            } else if (node.getValue().isShutOut()) {
                rejoin(node.getKey(), node.getValue());
            }
        }
    }

    /** Never by itself, or with an ordinary join token: that would undo a revocation. */
    private void rejoin(String name, ClusterMachine machine) throws IOException {
        Optional<String> token = options.rejoinTokens().get().filter(given -> !given.equals(refusedTokens.get(name)));
        if (token.isPresent()) {
            try {
                machine.rejoin(token.get());
            } catch (AgentException e) {
                refusedTokens.put(name, token.get());
                log.accept(name + " has not joined again: " + e.getMessage());
            }
        }
    }

    private void offer(Services services, Watched<Node> nodes, NodeFolder folder) throws IOException {
        String name = folder.enrolled().getName();
        NodeView view = new NodeView(
                services.cluster(),
                nodes,
                name,
                folder.identity().tag(),
                options.pods().namespace());
        ClusterMachine machine = new ClusterMachine(services, folder, view);
        offered.put(name, machine);
        machine.start();
    }
}
