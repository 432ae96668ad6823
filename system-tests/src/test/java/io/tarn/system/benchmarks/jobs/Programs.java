package io.tarn.system.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Finds and runs other programs. */
final class Programs {
    private Programs() {}

    /** On the PATH, or among the system's daemons. */
    static String find(String name, String howToInstall) {
        return Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(
                        () -> new BenchmarkFailure("There is no %s on the PATH. %s, or leave it out with --systems."
                                .formatted(name, howToInstall)))
                .toString();
    }

    /** With no variables but these, so that the user's own cannot point a peer at a real cluster. */
    static ProcessBuilder isolated(Map<String, String> variables, String... command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().put("PATH", "/usr/bin:/bin");
        builder.environment().putAll(variables);
        return builder;
    }

    static String output(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new BenchmarkFailure("'" + String.join(" ", command.command()) + "' failed: " + output);
        }
        return output;
    }
}
