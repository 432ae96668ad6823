package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.tarn.kit.testing.TestServers;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Realm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A Tarn that {@code ./tarn up} runs, in a home of its own whose path has a space in it. */
public final class Installation implements AutoCloseable {
    public static final Path CHECKOUT = Path.of(System.getProperty("tarn.checkout"));
    /** The checkout whose build runs. */
    public static final Path BUILT = CHECKOUT.resolve(System.getProperty("installation.checkout", ""));

    public final Path folder;
    public final Path home;
    /** Declared shared, and open to every job's user. */
    public final Path shared;

    public final int port;
    /** Whether it was running before the tests, which then leave it so. */
    public final boolean attached;

    private final Map<String, String> environment = new HashMap<>();
    private final Supplier<String> adminToken =
            Suppliers.memoizeWithExpiration(() -> tarn("token").succeeds(), Duration.ofMinutes(5));
    private volatile Path script = BUILT.resolve("tarn");
    private volatile String firstStart = "";
    private volatile boolean busy;

    public Installation(Map<String, String> settings) {
        this(settings, Optional.empty());
    }

    /** The one that is running in this home. */
    static Installation attachedTo(Path home) {
        return new Installation(Map.of(), Optional.of(home));
    }

    private Installation(Map<String, String> settings, Optional<Path> running) {
        attached = running.isPresent();
        port = running.map(Installation::gatewayPort).orElseGet(Installation::freePort);
        try {
            folder = open(Files.createTempDirectory("tarn system test ").toRealPath(), "rwxr-xr-x");
            shared = open(Files.createDirectory(folder.resolve("shared")), "rwxrwxrwx");
            home = running.orElse(folder.resolve("my home"));
            // Most homes here are stopped once, and would never use the archives that make that stop slow.
            environment.put("TARN_LOCAL_CLASS_SHARING", "off");
            environment.putAll(settings);
            environment.put("TARN_HOME", home.toString());
            environment.put("TARN_NO_BUILD", "1");
            environment.put("TARN_LOCAL_SHARED_PATHS", shared.toString());
            environment.put(
                    "TARN_LOCAL_JOBS_DIR",
                    open(Files.createDirectory(folder.resolve("jobs")), "rwxr-xr-x")
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Before it starts: has the example provisioner reboot and install the machines that are {@link ExampleMachine}s. */
    Installation withProvisioner() {
        environment.putAll(ExampleMachine.provisioner(this));
        return this;
    }

    /** Before it starts: runs it from the whole archive, unpacked outside the checkout, if this build has made one. */
    Installation fromArchive() {
        if (Archives.arePacked()) {
            script = Archives.unpack(Archives.WHOLE, folder).resolve("tarn");
        }
        return this;
    }

    private static Path open(Path path, String permissions) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }

    private static int gatewayPort(Path home) {
        return Ports.read(new Layout(home))
                .find("gateway")
                .orElseThrow(() -> new AssertionError("No installation has been started in " + home));
    }

    public static int freePort() {
        // Below the range that outgoing connections take their ports from, so that it is still free after a restart.
        for (int port = 10_000 + new SecureRandom().nextInt(4_000); ; port++) {
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // The next one, then.
            }
        }
    }

    public Command tarn(String... arguments) {
        return tarnWith(Map.of(), arguments);
    }

    public Command tarnWith(Map<String, String> overrides, String... arguments) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(overrides);
        return new Command(
                Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                        .toList(),
                variables,
                folder);
    }

    /** A shell in a new folder, in which {@code ./tarn} is this installation's command. */
    public Command besideTheCommand(String lines) throws IOException {
        Path beside = Files.createTempDirectory(folder, "beside");
        Files.createSymbolicLink(beside.resolve("tarn"), script);
        return new Command(List.of("sh", "-c", "cd \"$0\"\n" + lines, beside.toString()), environment, folder);
    }

    /** A real agent, which runs until it is closed. */
    public Command agent(String... options) {
        return tarn(Stream.concat(
                        Stream.of("agent", "--jobs-dir", folder.resolve("jobs").toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    public String shell(String script, String... arguments) {
        return new Command(
                        Stream.concat(Stream.of("sh", "-c", script, "sh"), Stream.of(arguments))
                                .toList(),
                        Map.of(),
                        folder)
                .succeeds();
    }

    public String up() {
        Command up = tarn("up", "--port", Integer.toString(port));
        String said = up.succeeds() + up.err();
        firstStart = firstStart.isEmpty() ? said : firstStart;
        return said;
    }

    /** All that the first {@code up} printed. */
    public String firstStart() {
        return firstStart;
    }

    /** Whether other test classes may be using it. */
    void setBusy(boolean busy) {
        this.busy = busy;
    }

    public Rest anonymous() {
        return new Rest(URI.create("http://127.0.0.1:" + port), Map.of());
    }

    public Rest admin() {
        return anonymous().as(adminToken.get());
    }

    public String token(String project, String role) {
        return tarn("token", "--role", role, "--project", project).succeeds();
    }

    public String metricsToken() {
        return shell("cat \"$1/secrets/metrics-token\"", home.toString());
    }

    public PoolClient local() {
        return new PoolClient(admin(), "default", "local");
    }

    /** A new pool with every seat filled, from as many new simulated machines of 4 CPUs as are asked for. */
    public PoolClient simulatedPool(String project, int machines, int seats) {
        String name = simulatedFlavor(machines);
        return new PoolClient(admin(), project, name).create(name, seats);
    }

    /** A new flavor at 1 an hour and 1000 a month, with this many simulated machines of 4 CPUs. */
    public String simulatedFlavor(int machines) {
        String name = TestServers.uniqueName("sim");
        tarn(
                        "machine",
                        "simulate",
                        "--flavor",
                        name,
                        "--count",
                        Integer.toString(machines),
                        "--cpus",
                        "4",
                        "--hourly-price",
                        "1",
                        "--monthly-price",
                        "1000")
                .succeeds();
        return name;
    }

    /** The properties with which the services reach Kafka, as its super user. */
    public Map<String, Object> kafka() {
        Layout layout = new Layout(home);
        return Map.copyOf(Kafka.client(layout, Ports.read(layout)));
    }

    public Realm realm() {
        return io.tarn.local.Installation.read(new Layout(home), Map.of()).realm();
    }

    public Map<String, JsonNode> processes() {
        return Rest.parse(tarn("status", "-o", "json").succeeds())
                .path("processes")
                .valueStream()
                .collect(toMap(process -> process.path("name").asText(), process -> process));
    }

    /** Every process that {@code status} lists, and their descendants. */
    public List<ProcessHandle> processTree() {
        return processes().values().stream()
                .flatMap(process -> ProcessHandle.of(process.path("pid").asLong(-1)).stream())
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .distinct()
                .toList();
    }

    /** Kills a process, and keeps the supervisor from starting it again until the action is done. */
    public void without(String name, Runnable action) {
        without(name, () -> {}, action);
    }

    /** The process is killed the moment that {@code lastWork} returns. */
    public void without(String name, Runnable lastWork, Runnable action) {
        assumeFalse(attached, "Others may be using an installation that the tests did not start");
        assertThat(busy)
                .as("A test class that kills a process must be @Isolated")
                .isFalse();
        Map<String, JsonNode> processes = processes();
        String supervisor = processes.get("supervisor").path("pid").asText();
        long victim = processes.get(name).path("pid").asLong();
        shell("kill -STOP $1", supervisor);
        try {
            lastWork.run();
            ProcessHandle.of(victim).orElseThrow().destroyForcibly();
            eventually(() -> assertThat(isRunning(victim)).isFalse());
            action.run();
        } finally {
            shell("kill -CONT $1", supervisor);
            // Read directly first: asking 'status' over and over would take a core from the process that is starting.
            ProcessTable table = new ProcessTable(new Layout(home));
            eventually(() -> assertThat(table.entries()).allMatch(entry -> entry.health() == ProcessTable.Health.UP));
            eventually(() -> assertThat(processes().values())
                    .allSatisfy(process -> assertThat(process.path("health").asText())
                            .as(process.toString())
                            .isEqualTo("UP")));
        }
    }

    /** A process that has ended counts as gone even before its parent has collected it. */
    public static boolean isRunning(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).matches("(?s).*\\) [ZX] .*");
        } catch (IOException gone) {
            return false;
        }
    }

    /** Keeps the logs in the module's {@code target}. */
    @Override
    public void close() {
        if (!attached) {
            tarn("down", "--force").succeeds();
            Path logs = CHECKOUT.resolve("system-tests/target/logs-" + port);
            shell("[ ! -d \"$1/logs\" ] || cp -r \"$1/logs\" \"$2\"", home.toString(), logs.toString());
        }
        new Command(
                        List.of("sh", "-c", "chmod -R u+rwX \"$0\"; rm -rf \"$0\"", folder.toString()),
                        Map.of(),
                        CHECKOUT.resolve("system-tests/target"))
                .succeeds();
    }
}
