package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.identity.Identity;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** What the agent keeps of one node: its machine's identity, that machine as it enrolled, and its journal. */
record NodeFolder(Path path, Identity identity, Host enrolled, Journal journal) {
    private static final String HOST = "host";

    /** Empty unless the node has enrolled. */
    static Optional<NodeFolder> load(Path path) throws IOException {
        Optional<Identity> identity = Identity.load(path).filter(Identity::isEnrolled);
        if (identity.isEmpty()) {
            return Optional.empty();
        }
        Host host = Host.parseFrom(Base64.getMimeDecoder().decode(Files.readString(path.resolve(HOST))));
        return Optional.of(new NodeFolder(path, identity.get(), host, Journal.open(path.resolve("journal"))));
    }

    /** Tries once. Empty if Tarn does not answer now. */
    static Optional<EnrolResponse> enrol(Path path, Node node, Gateway gateway, KubernetesOptions options)
            throws IOException {
        String token = options.joinTokens()
                .get()
                .orElseThrow(
                        () -> new AgentException("A node has not enrolled yet. Start the agent with a join token."));
        Identity identity =
                Identity.load(Disk.createFolders(path, Disk.PRIVATE)).orElseGet(Identity::create);
        // With all that is allocatable, so that its flavor does not depend on which pods happen to be there.
        Host host = NodeOffer.host(
                node, "kubernetes-" + identity.tag(), List.of(), options.pods().acceleratorResource());
        Disk.replace(path.resolve(HOST), Base64.getEncoder().encodeToString(host.toByteArray()));
        // Saved first: if the answer is lost, asking again with the same credential gives the same machine.
        identity.save(path);
        Optional<EnrolResponse> answer = gateway.enrol(request(token, identity, host)
                .setFlavor(node.getMetadata().getLabels().getOrDefault(NodeOffer.FLAVOR_LABEL, options.flavor()))
                .build());
        if (answer.isPresent()) {
            identity.enrolledAs(answer.get().getMachineId()).save(path);
        }
        return answer;
    }

    /**
     * Tries once to become the same machine with a new credential. Only a session can tell what came of an attempt that
     * had no answer.
     *
     * @throws AgentException if Tarn refuses the token
     */
    Identity rejoin(Gateway gateway, String token) throws IOException {
        // Sessions have rotated the credential since the folder was loaded.
        Identity before = Identity.load(path).orElse(identity);
        Identity next = before.rotated();
        next.save(path);
        try {
            var unused = gateway.enrol(request(token, next, enrolled).build());
            return next;
        } catch (AgentException refused) {
            // Or other machines' tokens would push a credential that may yet be good out of the list.
            before.save(path);
            throw refused;
        }
    }

    private static EnrolRequest.Builder request(String token, Identity identity, Host host) {
        return EnrolRequest.newBuilder()
                .setJoinToken(token)
                .setCredential(identity.credential())
                .setHost(host)
                .setSameHostOnly(true);
    }
}
