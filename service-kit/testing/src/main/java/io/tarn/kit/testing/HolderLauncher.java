package io.tarn.kit.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.processes.Waiting;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds this build's {@link Holder}, and starts it if this is the first test JVM to ask. */
final class HolderLauncher {
    /** Long enough to pull three images. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private HolderLauncher() {}

    static Endpoints findOrStart() throws IOException, InterruptedException {
        Path checkout = Path.of(Objects.requireNonNull(
                System.getProperty("tarn.checkout"), "The system property tarn.checkout must name the checkout."));
        Optional<Path> lasting =
                Optional.ofNullable(System.getenv("TARN_TEST_SERVERS")).map(Path::of);
        long build = buildProcess().pid();
        Layout folder = new Layout(lasting.orElse(checkout.resolve("target/test-servers-" + build)));
        ProcessTable table = new ProcessTable(folder);
        Path log = folder.log("holder");
        try (FileChannel lock =
                FileChannel.open(PrivateFiles.folder(folder.run()).resolve("lock"), CREATE, WRITE)) {
            lock.lock();
            if (table.living(ProcessTable.SUPERVISOR).isEmpty()) {
                table.stopAll();
                Files.deleteIfExists(Endpoints.file(folder));
                List<String> arguments = new ArrayList<>(List.of(
                        "-cp",
                        classPath(checkout),
                        Holder.class.getName(),
                        checkout.toString(),
                        folder.root().toString()));
                if (lasting.isEmpty()) {
                    arguments.add(Long.toString(build));
                }
                table.startSupervisor(Jvm.withHeap(128).quickToStart().launch(arguments, Map.of(), checkout), log);
            }
        }
        Waiting.until(
                PATIENCE,
                () -> Files.exists(Endpoints.file(folder))
                        || table.living(ProcessTable.SUPERVISOR).isEmpty());
        return PrivateFiles.readJson(Endpoints.file(folder), Endpoints.class)
                .orElseThrow(() -> new IllegalStateException("The test servers did not start: see " + log));
    }

    /** Maven's process, or this one where something else runs the tests. */
    private static ProcessHandle buildProcess() {
        return Stream.iterate(
                        ProcessHandle.current(),
                        Objects::nonNull,
                        process -> process.parent().orElse(null))
                .filter(process -> process.info().commandLine().orElse("").contains("classworlds"))
                .findFirst()
                .orElseGet(ProcessHandle::current);
    }

    private static String classPath(Path checkout) throws IOException {
        Path built = checkout.resolve("service-kit/testing/target");
        return built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("holder.classpath"));
    }
}
