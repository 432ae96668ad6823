package io.tarn.cli.local;

import io.tarn.api.v1.Machine;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Api;
import io.tarn.cli.demo.Demo;
import io.tarn.cli.signin.SignIn;
import io.tarn.local.Installation;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Keycloak;
import io.tarn.local.servers.Realm;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "up", description = "Start a whole installation on this machine, and run a first job.")
public final class UpCommand implements Callable<Integer> {
    private final Session session;
    private final Shell shell;
    private final Layout home;
    private final ProcessTable table;
    private final Startup startup;

    @Option(names = "--port", paramLabel = "N", description = "The port to serve on, remembered. At first 8080.")
    @Nullable
    Integer port;

    @Option(
            names = "--demo",
            description = "Add a simulated fleet to try things on. Its charges stay in the ledger for good.")
    boolean demo;

    @Mixin
    ListenOptions listen = new ListenOptions();

    public UpCommand(Session session) {
        this.session = session;
        this.shell = session.shell();
        this.home = session.home();
        this.table = new ProcessTable(home);
        this.startup = new Startup(home, shell);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port != null && (port < 1 || port > 65535)) {
            throw Failure.usage("--port must be from 1 to 65535, not " + port + ".");
        }
        HomeLock.holding(home, shell, () -> {
            Optional<Listening> listening = listen.wanted(shell);
            table.forgetFailures();
            if (table.living(ProcessTable.SUPERVISOR).isPresent()) {
                rejoin();
                runFirstJob(Instant.EPOCH);
            } else {
                start(listening);
            }
            welcome(demo ? addDemo() : List.of());
        });
        return 0;
    }

    private void rejoin() throws InterruptedException {
        Installation installation = Installation.read(home, shell.environment());
        if (port != null && port != installation.port()) {
            throw new Failure("Tarn is already running at %s: run 'tarn down' before moving it to port %d."
                    .formatted(installation.address(), port));
        }
        shell.tell("Tarn is already running. A new build or new settings take effect after 'tarn down'.");
        startup.awaitProcesses(false);
        // The sign-in fits the settings that it was started with, which this shell may not have.
        Optional<SignIn> administrator = session.signIns().local().read();
        session.signIns().signInLocally(administrator.orElseGet(() -> administrator(installation)));
    }

    private void start(Optional<Listening> listening) throws InterruptedException {
        Path checkout = checkout()
                .orElseThrow(() -> new Failure("Run 'up' through the tarn script of an archive or a checkout."));
        Installation installation = Installation.plan(home, shell.environment(), Optional.ofNullable(port));
        ListenOptions.apply(listening, installation, shell);
        shell.tell("Starting Tarn in " + home.root() + ".");
        Launch supervisor = SupervisorMain.launch(home, installation, checkout);
        installation.createDatabasesOnExistingServer();
        session.signIns().signInLocally(administrator(installation));
        // They may have expired.
        PrivateFiles.delete(LocalAgent.joinToken(home));
        PrivateFiles.delete(LocalAgent.rejoinToken(home));
        Instant started = shell.clock().instant();
        table.startSupervisor(supervisor, home.log(ProcessTable.SUPERVISOR));
        boolean processesUp = false;
        try {
            startup.awaitProcesses(true);
            processesUp = true;
            runFirstJob(started);
        } catch (Failure failure) {
            // A new home's agent starts only on the way to the first job.
            if (!processesUp || !table.failures().isEmpty()) {
                table.stopAll();
            }
            throw failure;
        }
    }

    private static Optional<Path> checkout() {
        return Optional.ofNullable(System.getProperty("tarn.checkout")).map(Path::of);
    }

    private static SignIn administrator(Installation installation) {
        Realm realm = installation.realm();
        return SignIn.ofClient(
                Address.parse(installation.address()),
                PoolPlan.PROJECT,
                URI.create(realm.tokenEndpoint()),
                Realm.ADMIN_CLIENT,
                realm.adminSecret());
    }

    private void runFirstJob(Instant started) throws InterruptedException {
        try (Api api = new Api(session.signIns().localAdmin(), shell)) {
            Optional<Machine> machine = new Setup(home, api, startup, started).run();
            if (machine.isPresent()) {
                new FirstJob(api, shell, startup).runOn(machine.get());
            } else {
                shell.tell(
                        "No first job was run, as this machine is no longer in pool local: see 'tarn machine list'.");
            }
        }
    }

    private List<String> addDemo() throws InterruptedException {
        try (Api api = new Api(session.signIns().localAdmin(), shell)) {
            return new Demo(api, shell, startup, home.simulator()).add();
        }
    }

    private void welcome(List<String> suggestions) {
        Optional<String> outward = Listening.read(home).map(Listening::url);
        new Welcome(
                        outward.orElse(session.signIns().localAdmin().address().toString()),
                        table.find(Keycloak.NAME)
                                .map(entry -> outward.orElse(
                                        "http://" + Ports.read(home).address(Keycloak.NAME))),
                        outward.map(url ->
                                new Welcome.Certificate(ServerCertificate.chainFile(home), ListenOptions.pin(home))),
                        home.secretFile(Realm.ADMIN_PASSWORD),
                        checkout().flatMap(folder -> Welcome.missingFromPath(folder, shell)),
                        suggestions)
                .lines()
                .forEach(shell::print);
    }
}
