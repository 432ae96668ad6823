package io.tarn.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Api;
import io.tarn.cli.signin.SignIns;
import io.tarn.contracts.AgentCredentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds a join token when an agent has to enrol: in the file, in the environment, or through a sign-in. */
final class JoinTokens implements Supplier<Optional<String>> {
    private final Session session;
    private final Address installation;
    private final Optional<Path> file;

    JoinTokens(Session session, Address installation, Optional<Path> file) {
        this.session = session;
        this.installation = installation;
        this.file = file;
    }

    @Override
    public Optional<String> get() {
        return file.map(JoinTokens::read)
                .or(() -> session.shell().variable("TARN_JOIN_TOKEN"))
                .or(() -> Optional.of(create()));
    }

    /** The token that was given, if it is for one machine. An enrolled agent needs no file, so a bad one is none. */
    Optional<String> forRejoining() {
        try {
            return file.map(JoinTokens::read)
                    .or(() -> session.shell().variable("TARN_JOIN_TOKEN"))
                    .filter(token -> token.startsWith(AgentCredentials.REJOIN_TOKEN_PREFIX));
        } catch (Failure | UncheckedIOException unusable) {
            return Optional.empty();
        }
    }

    static String read(Path file) {
        try {
            String token = new String(Files.readAllBytes(file), UTF_8)
                    .replaceFirst("^\\x{feff}", "")
                    .strip();
            if (!token.matches("[!-~]+")) {
                throw new Failure(
                        file + " must hold just the join token, as 'tarn machine join-token' prints it, in UTF-8.");
            }
            return token;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String create() {
        SignIns signIns = session.signIns();
        boolean local = signIns.isLocal(installation);
        boolean hasToken = signIns.inUse().isPresent()
                || session.shell().variable("TARN_TOKEN").isPresent();
        if (!local && !(hasToken && signIns.caller().address().equals(installation))) {
            throw new Failure("This machine needs a join token to enrol at " + installation
                    + ". Get one with 'tarn machine join-token', and give --join-token-file or TARN_JOIN_TOKEN.");
        }
        try (Api api = new Api(local ? signIns.localAdmin() : signIns.caller(), session.shell())) {
            CreateJoinTokenRequest request =
                    CreateJoinTokenRequest.newBuilder().setApprove(true).build();
            return api.change(MachineServiceGrpc.getCreateJoinTokenMethod(), request)
                    .getToken();
        }
    }
}
