package io.tarn.agent.identity;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.tarn.agent.AgentException;
import io.tarn.agent.AgentOptions;
import io.tarn.agent.host.Disk;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives a real machine its identity. Each method returns empty if the agent is stopped first. */
public final class Enrolment {
    public static final String JOURNAL = "journal";
    public static final String WORK = "work";

    private static final String SET_ASIDE = "set-aside-";
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final AgentOptions options;
    private final Path state;
    private final Gateway gateway;
    private final Host host;
    private final Outcome outcome;
    private final Consumer<String> log;

    public Enrolment(
            AgentOptions options, Path state, Gateway gateway, Host host, Outcome outcome, Consumer<String> log) {
        this.options = options;
        this.state = state;
        this.gateway = gateway;
        this.host = host;
        this.outcome = outcome;
        this.log = log;
    }

    /** The identities that the folder had before it was taken for a copy. */
    public static List<Identity> formerIdentities(Path state) throws IOException {
        List<Identity> former = new ArrayList<>();
        for (Path folder : Disk.list(state)) {
            if (folder.getFileName().toString().startsWith(SET_ASIDE)) {
                Identity.load(folder).filter(Identity::isEnrolled).ifPresent(former::add);
            }
        }
        return former;
    }

    public Optional<Identity> loadOrEnrol() throws IOException, InterruptedException {
        Optional<Identity> saved = Identity.load(state);
        if (saved.isPresent() && saved.get().isEnrolled()) {
            return saved;
        }
        String token = joinToken("This machine has not enrolled yet. Start the agent with a join token.");
        return enrol(saved.orElseGet(Identity::create), token);
    }

    /** After node-service has rejected the saved identity. With no join token, the state stays as it is. */
    public Optional<Identity> startAfresh(Refusal rejection) throws IOException, InterruptedException {
        if (rejection.reason() == Reason.UNAUTHENTICATED) {
            return rejoin(rejection);
        }
        String why = rejection.reason() == Reason.MACHINE_CLONED
                ? "The identity in " + state + " was enrolled on another host or in another folder, so this is a copy."
                : "Another agent keeps using the identity in " + state + ", so this is a copy.";
        String token =
                joinToken(why + " Start the agent with a join token, and it will enrol as a machine of its own.");
        log.accept(why + " Its state is set aside in " + setAside() + ", and it enrols as a machine of its own.");
        return enrol(Identity.create(), token);
    }

    /** Never by itself, or with an ordinary join token: that would undo a revocation. */
    private Optional<Identity> rejoin(Refusal rejection) throws IOException, InterruptedException {
        Optional<String> token = options.rejoinTokens().apply(rejection);
        if (token.isPresent()) {
            log.accept("Tarn refuses this machine's credential, so it joins again with the token that it was given.");
            Identity before = Identity.load(state).orElseThrow();
            try {
                return enrol(before.rotated(), token.get());
            } catch (AgentException refused) {
                // Or each restart would push a credential that may yet be good out of the list.
                before.save(state);
                throw refused;
            }
        }
        String why = AgentCredentials.isRevocation(rejection)
                ? rejection.getMessage() + " Or"
                : "Tarn at " + gateway.address() + " does not know this machine's credential. Check the address, or";
        throw new AgentException(why + " delete " + state + " and enrol again with a join token.");
    }

    private String joinToken(String otherwise) {
        return options.joinTokens().get().orElseThrow(() -> new AgentException(otherwise));
    }

    /** The identity goes last, so that a crash leaves no new identity with the old one's runs. */
    private Path setAside() throws IOException {
        Path aside = Files.createTempDirectory(state, SET_ASIDE);
        for (String name : List.of(JOURNAL, WORK, Identity.FILE)) {
            if (Files.exists(state.resolve(name), NOFOLLOW_LINKS)) {
                Files.move(state.resolve(name), aside.resolve(name));
            }
        }
        Disk.sync(state);
        return aside;
    }

    private Optional<Identity> enrol(Identity identity, String token) throws IOException, InterruptedException {
        // Saved first: if the answer is lost, asking again with the same credential gives the same machine.
        identity.save(state);
        EnrolRequest request = EnrolRequest.newBuilder()
                .setJoinToken(token)
                .setCredential(identity.credential())
                .setHost(host)
                .setFlavor(Objects.requireNonNullElse(options.flavor(), ""))
                .build();
        Optional<EnrolResponse> answer = gateway.enrol(
                request, why -> log.accept("Waiting for Tarn at " + gateway.address() + " to answer: " + why));
        while (answer.isEmpty()) {
            if (outcome.await(PAUSE)) {
                return Optional.empty();
            }
            answer = gateway.enrol(request);
        }
        EnrolResponse machine = answer.get();
        Identity enrolled = identity.enrolledAs(machine.getMachineId());
        enrolled.save(state);
        log.accept("Enrolled as the machine " + machine.getMachineName() + ", of flavor " + machine.getFlavor() + "."
                + (machine.getApproved() ? "" : " It is PENDING until a platform-admin approves it."));
        return Optional.of(enrolled);
    }
}
