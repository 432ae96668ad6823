package io.tarn.cli.local;

import io.tarn.agent.session.Trust;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Pins;
import io.tarn.local.Installation;
import io.tarn.local.home.Layout;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.ProcessTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code up} is told about serving other machines. */
final class ListenOptions {
    @Option(
            names = "--listen",
            paramLabel = "HOST[:PORT]",
            description = "Serve other machines too, over TLS, under this name or address."
                    + " The port is 8443 by default. Remembered, with the next four options.")
    private @Nullable String address;

    @Option(names = "--bind", paramLabel = "IP", description = "Listen on this address and not HOST's, as behind NAT.")
    private @Nullable String bind;

    @Option(
            names = "--certificate",
            paramLabel = "FILE",
            description = "Your certificate and its chain, in PEM; by default one is generated.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "FILE", description = "Its key, in PEM.")
    private @Nullable Path key;

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            description = "Let billing systems read Kafka on this port, over TLS.")
    private @Nullable Integer kafkaPort;

    @Option(names = "--no-listen", description = "Serve this machine alone again.")
    private boolean off;

    /** What is asked for, or else what is remembered. It cannot change under processes that are running. */
    Optional<Listening> wanted(Shell shell) {
        if (off && address != null) {
            throw Failure.usage("Give --listen or --no-listen, not both.");
        }
        if (address == null && Stream.of(bind, certificate, key, kafkaPort).anyMatch(Objects::nonNull)) {
            throw Failure.usage("--bind, --certificate, --key and --kafka-port go with --listen.");
        }
        Optional<Listening> remembered = Listening.read(shell.home());
        Optional<Listening> wanted = address != null
                ? Optional.of(
                        Listening.of(address, bind, kafkaPort, absolute(shell, certificate), absolute(shell, key)))
                : remembered.filter(kept -> !off);
        if (!wanted.equals(remembered) && new ProcessTable(shell.home()).anyLiving()) {
            throw new Failure("Tarn is already running %s: run 'tarn down' before changing how it listens."
                    .formatted(remembered.map(kept -> "at " + kept.url()).orElse("for this machine alone")));
        }
        return wanted;
    }

    /** Before a start. Processes that outlived their supervisor keep their ports and their certificate. */
    static void apply(Optional<Listening> wanted, Installation installation, Shell shell) throws InterruptedException {
        Layout home = shell.home();
        if (wanted.isEmpty()) {
            Listening.forget(home);
        } else if (!new ProcessTable(home).anyLiving()) {
            Optional<Trust> before =
                    Files.exists(ServerCertificate.chainFile(home)) ? Optional.of(pin(home)) : Optional.empty();
            installation.listen(wanted.get(), shell.clock().instant());
            new Pins(shell).keep(Address.parse(wanted.get().url()), pin(home));
            if (before.filter(old -> !old.equals(pin(home))).isPresent()) {
                shell.tell("The pin has changed. Agents and sign-ins that have only the old one cannot connect.");
            }
        }
    }

    static Trust pin(Layout home) {
        return Trust.pinning(ServerCertificate.anchor(home));
    }

    private static @Nullable String absolute(Shell shell, @Nullable Path file) {
        return file == null ? null : shell.folder().resolve(file).normalize().toString();
    }
}
