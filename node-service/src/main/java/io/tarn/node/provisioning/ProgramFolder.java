package io.tarn.node.provisioning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Runs provisioning programs, one at a time for each machine, by way of a lock file that the program itself holds. So a
 * program that has outlived its node-service is waited for, and how it ended is still learnt. Its methods block.
 */
final class ProgramFolder {
    private static final int OUTPUT_KEPT = 8 << 10;
    private static final int TIMED_OUT = 124;
    private static final int KILLED = 137;

    private final Path folder;
    private final Duration timeout;

    ProgramFolder(Path folder, Duration timeout) {
        this.folder = folder.toAbsolutePath();
        this.timeout = timeout;
    }

    /** One attempt, which takes effect once however often it is run, unless it is killed before it ends. */
    record Invocation(String machineId, String attemptId, List<String> command, Map<String, String> environment) {}

    /** The failure is empty if the program exited with 0. */
    record Result(String failure, String output) {
        static Result notRun(String why) {
            return new Result("The provisioning program could not be run. Its output says why.", why);
        }
    }

    /** Replicas with the same id share the folder, and so its locks. */
    synchronized String id() throws IOException {
        Path file = Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                .resolve("id");
        if (!Files.exists(file)) {
            Files.move(
                    Files.writeString(
                            Files.createTempFile(folder, "id", ""),
                            UUID.randomUUID().toString()),
                    file);
        }
        return Files.readString(file);
    }

    /** Empty if its keeper was killed, so that how it went is unknown and it must be run again. */
    Optional<Result> run(Invocation invocation) throws IOException, InterruptedException {
        Path machine = Files.createDirectories(folder.resolve(invocation.machineId()));
        String attempt = machine.resolve(invocation.attemptId()).toString();
        forgetAllBut(machine, invocation.attemptId());
        Files.write(Path.of(attempt + ".due"), new byte[0]);

        String keeper = Resources.toString(Resources.getResource("provisioning/keeper.sh"), UTF_8);
        List<String> words = new ArrayList<>(List.of(
                "setsid",
                "/bin/sh",
                "-c",
                keeper,
                "keeper",
                machine.resolve("lock").toString(),
                attempt,
                Long.toString(Math.max(1, timeout.toSeconds()))));
        words.addAll(invocation.command());
        File output = new File(attempt + ".output");
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(machine.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(invocation.environment());
        int keepersStatus = builder.start().waitFor();

        Path status = Path.of(attempt + ".status");
        if (Files.exists(status)) {
            return Optional.of(
                    new Result(failure(Integer.parseInt(Files.readString(status).strip())), tail(output)));
        }
        return keepersStatus > 128 ? Optional.empty() : Optional.of(Result.notRun(tail(output)));
    }

    /** By name, so that an attempt stops being due before its status goes. */
    private static void forgetAllBut(Path machine, String attemptId) throws IOException {
        try (Stream<Path> files = Files.list(machine)) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.matches(".*\\.(due|output|status)") && !name.startsWith(attemptId + ".")) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private String failure(int status) {
        return switch (status) {
            case 0 -> "";
            case TIMED_OUT -> "The provisioning program was stopped after " + timeout.toSeconds() + " seconds.";
            case KILLED -> "The provisioning program was killed. Its time-out is " + timeout.toSeconds() + " seconds.";
            default -> "The provisioning program exited with " + status + ".";
        };
    }

    private static String tail(File output) throws IOException {
        long skipped = Math.max(0, output.length() - OUTPUT_KEPT);
        String text = com.google.common.io.Files.asByteSource(output)
                .slice(skipped, OUTPUT_KEPT)
                .asCharSource(UTF_8)
                .read()
                .replace("\0", "");
        // The word that was cut goes whole, as half a secret could no longer be recognised.
        return skipped == 0 ? text : "[earlier output left out]\n" + text.replaceFirst("^\\S*\\s?", "");
    }
}
