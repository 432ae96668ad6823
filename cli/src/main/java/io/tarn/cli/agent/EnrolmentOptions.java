package io.tarn.cli.agent;

import io.tarn.agent.session.Trust;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Pins;
import io.tarn.cli.signin.SignIn;
import io.tarn.cli.signin.SignIns;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which any agent finds its installation, enrols there, and keeps who it is. */
final class EnrolmentOptions {
    @Option(names = "--address", paramLabel = "URL", description = "The installation; by default the local one.")
    private @Nullable String address;

    @Option(
            names = "--pin",
            paramLabel = "PIN",
            description =
                    "Trust only the certificate with this key. By default TARN_PIN, or else that of your sign-in.")
    private @Nullable String pin;

    @Option(
            names = "--join-token-file",
            paramLabel = "FILE",
            description =
                    "Holds the token to enrol with. By default TARN_JOIN_TOKEN, or else one made through your sign-in.")
    private @Nullable Path joinTokenFile;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Holds each machine's identity and journal; by default a folder under $TARN_HOME/agents.")
    private @Nullable Path stateFolder;

    Address installation(Session session) {
        SignIns signIns = session.signIns();
        return Optional.ofNullable(address)
                .or(() -> session.shell().variable("TARN_ADDRESS"))
                .map(Address::parse)
                .or(() -> signIns.local().read().map(SignIn::address))
                .or(signIns::knownAddress)
                .orElseThrow(() -> Failure.usage(
                        "Say which installation to join with --address URL, or start a local one with 'tarn up'."));
    }

    Trust trust(Shell shell, Address installation) {
        return pin == null ? new Pins(shell).of(installation) : Pins.given(pin, installation);
    }

    JoinTokens joinTokens(Session session, Address installation) {
        return new JoinTokens(session, installation, absolute(session.shell(), joinTokenFile));
    }

    Optional<Path> stateFolder(Shell shell) {
        return absolute(shell, stateFolder);
    }

    private static Optional<Path> absolute(Shell shell, @Nullable Path path) {
        return Optional.ofNullable(path)
                .map(given -> shell.folder().resolve(given).normalize());
    }
}
