package io.tarn.local.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Stage;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The embedded PostgreSQL server.
 *
 * <p>Under root it runs as nobody, who may be barred from every folder above the home. So it is started inside its
 * data folder and given that as /proc/self/cwd, and its programs, which insist on a real path, are kept outside.
 */
public final class Postgres implements Program {
    public static final String NAME = "postgres";

    private static final boolean AS_ROOT = runsAsRoot();
    private static final int NOBODY = 65534;
    private static final Path PUBLIC_PROGRAMS = Path.of("/var/cache/tarn");
    private static final String STILL_STARTING = "57P03";

    private final Layout home;
    private final int port;
    private final Path programs;
    private final List<Database> databases;

    /** @param databases those to make, each a sibling of {@link #administrator} */
    public Postgres(Layout home, Ports ports, Path built, List<Database> databases) {
        this.home = home;
        this.port = ports.of(NAME);
        this.programs = AS_ROOT ? publish(built) : new Stage(home.programs()).copy(NAME, built);
        this.databases = List.copyOf(databases);
    }

    public static Database administrator(Layout home, Ports ports) {
        return administrator(home, ports.of(NAME));
    }

    private static Database administrator(Layout home, int port) {
        return new Database(
                "postgresql://" + Ports.HOST + ":" + port + "/postgres", "postgres", home.secret("postgres-password"));
    }

    /** Java 17's UnixSystem gives uid 0 to a user who has no account, as is usual in a container. */
    private static boolean runsAsRoot() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1).stream()
                    .anyMatch(line -> line.matches("Uid:\\s+\\d+\\s+0\\s.*"));
        } catch (IOException e) {
            throw LocalFailure.of("Tarn needs Linux, and /proc/self/status cannot be read", e);
        }
    }

    private static Path publish(Path built) {
        // Nothing here is ever deleted, as another home may be using it: there is one copy for each version.
        String version = PrivateFiles.read(built.resolve("version"))
                .orElseThrow(() -> new LocalFailure(built + " is missing: build Tarn again."));
        Path published = PUBLIC_PROGRAMS.resolve(version);
        if (Files.isDirectory(published)) {
            return published;
        }
        Path copy = new Stage(PUBLIC_PROGRAMS).copy(NAME, built);
        try (Stream<Path> tree = Files.walk(copy)) {
            for (Path path : Stream.concat(Stream.of(PUBLIC_PROGRAMS), tree).toList()) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
            Files.move(copy, published, ATOMIC_MOVE);
        } catch (IOException e) {
            if (!Files.isDirectory(published)) {
                throw new UncheckedIOException(e);
            }
        }
        return published;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Launch launch() {
        return tool(
                "postgres",
                home.data(NAME),
                "--port=" + port,
                "--listen_addresses=" + Ports.HOST,
                "--unix_socket_directories=",
                "--fsync=on",
                "--synchronous_commit=on",
                "--max_connections=300");
    }

    @Override
    public Probe probe() {
        return new Probe(Probe.Protocol.POSTGRES, port, "");
    }

    /** The fast shutdown: TERM would wait for every client to leave. */
    @Override
    public String stopSignal() {
        return "INT";
    }

    @Override
    public void prepare() throws IOException, InterruptedException {
        if (!Files.exists(home.data(NAME).resolve("PG_VERSION"))) {
            initialise();
        }
        disownLockFile();
    }

    private void initialise() throws IOException, InterruptedException {
        Path draft = home.data(NAME + ".draft");
        Path password = home.data(NAME + ".password");
        PrivateFiles.delete(draft);
        PrivateFiles.write(password, administrator(home, port).password() + "\n");
        try {
            handOver(PrivateFiles.folder(draft));
            handOver(password);
            tool(
                            "initdb",
                            draft,
                            "--username=postgres",
                            "--pwfile=/dev/stdin",
                            "--auth=scram-sha-256",
                            "--encoding=UTF8",
                            "--locale=C",
                            "--locale-provider=builtin",
                            "--builtin-locale=C.UTF-8",
                            "--data-checksums",
                            "--no-instructions")
                    .complete("Making PostgreSQL's data folder", password, home.log(NAME));
        } finally {
            PrivateFiles.delete(password);
        }
        Files.move(draft, home.data(NAME), ATOMIC_MOVE);
    }

    /**
     * After a crash the pid in the lock file may be a zombie's or a stranger's, and PostgreSQL would not start. It
     * takes its parent's pid for stale, and still refuses while any old backend holds the shared memory named there.
     */
    private void disownLockFile() throws IOException {
        Path lock = home.data(NAME).resolve("postmaster.pid");
        Optional<String> text = PrivateFiles.read(lock);
        if (text.isPresent()) {
            Files.writeString(
                    lock,
                    text.get()
                            .replaceFirst(
                                    "^.*", Long.toString(ProcessHandle.current().pid())));
        }
    }

    @Override
    public boolean finishStart() {
        try {
            for (Database database : databases) {
                administrator(home, port).create(database);
            }
            return true;
        } catch (SQLException e) {
            if (STILL_STARTING.equals(e.getSQLState())) {
                return false;
            }
            throw new LocalFailure("Tarn's databases cannot be made: " + e.getMessage(), e);
        }
    }

    private Launch tool(String name, Path data, String... options) {
        List<String> command = new ArrayList<>();
        if (AS_ROOT) {
            String setpriv = Launch.find("setpriv")
                    .orElseThrow(() -> new LocalFailure(
                            "As root Tarn needs setpriv, from util-linux: install it, or run Tarn as another user."));
            command.addAll(List.of(setpriv, "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(programs.resolve("bin").resolve(name).toString());
        command.addAll(List.of("-D", AS_ROOT ? "/proc/self/cwd" : data.toString()));
        command.addAll(List.of(options));
        return new Launch(command, Map.of("LC_ALL", "C", "TZ", "UTC"), data);
    }

    /** Gives a file of the data folder to the user that the server runs as. */
    public static void handOver(Path path) throws IOException {
        if (AS_ROOT) {
            Files.setAttribute(path, "unix:uid", NOBODY);
            Files.setAttribute(path, "unix:gid", NOBODY);
        }
    }
}
