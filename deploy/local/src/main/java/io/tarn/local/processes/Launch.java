package io.tarn.local.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command line with its environment and folder. Secrets go in the environment, which other users cannot read. */
public record Launch(List<String> command, Map<String, String> environment, Path folder) {
    /** Variables of the operator's shell that would silently reconfigure a server. */
    private static final Pattern NOT_INHERITED = Pattern.compile("(TARN_|KC_|KAFKA_|QUARKUS_|PG).*");

    public Launch {
        command = List.copyOf(command);
        environment = new TreeMap<>(environment);
    }

    /**
     * Starts the process in a session of its own, beyond the terminal's signals. It writes straight to its log, so it
     * does not depend on whoever started it.
     */
    public Process detach(Path log) {
        List<String> detached = new ArrayList<>(command);
        detached.add(
                0,
                find("setsid").orElseThrow(() -> new LocalFailure("Tarn needs Linux, with setsid from util-linux.")));
        return start(detached, Redirect.from(new File("/dev/null")), log);
    }

    /** Runs a step of setting up to its end. */
    public void complete(String step, Path input, Path log) throws InterruptedException {
        Process process = start(command, Redirect.from(input.toFile()), log);
        try {
            if (process.waitFor() != 0) {
                throw new LocalFailure(step + " failed: see " + log + ".");
            }
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private Process start(List<String> words, Redirect input, Path log) {
        PrivateFiles.folder(log.resolveSibling(""));
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(PrivateFiles.folder(folder).toFile())
                .redirectInput(input)
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(NOT_INHERITED.asMatchPredicate());
        builder.environment().putAll(environment);
        try {
            return builder.start();
        } catch (IOException e) {
            throw new LocalFailure(command.get(0) + " cannot be started: " + e.getMessage() + ".", e);
        }
    }

    /** Equal for two launches that start the same thing in the same way. */
    String fingerprint() {
        return UUID.nameUUIDFromBytes(toString().getBytes(UTF_8)).toString();
    }

    /** The path of one of the system's own tools. */
    public static Optional<String> find(String tool) {
        return Stream.of("/usr/bin/", "/bin/")
                .map(folder -> folder + tool)
                .filter(path -> Files.isExecutable(Path.of(path)))
                .findFirst();
    }
}
