package io.tarn.agent.containers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tarn.agent.AgentException;
import io.tarn.agent.keeper.GuardedProgram;
import io.tarn.agent.keeper.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A container engine that has answered.
 *
 * @param driver its storage driver
 * @param enforcesSize whether that can limit what a container writes
 */
record Engine(String program, Kind kind, String driver, boolean enforcesSize) {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int ANSWER_BYTES = 4096;
    private static final Pattern VERSION = Pattern.compile("(?im)^(podman|docker) version (\\d{1,4})\\.");
    private static final Pattern STORAGE = Pattern.compile("(?m)^storage (\\S+) (/.*)$");

    enum Kind {
        PODMAN(4, "storage {{.Store.GraphDriverName}} {{.Store.GraphRoot}}"),
        DOCKER(25, "storage {{.Driver}} {{.DockerRootDir}}");

        private final int oldestVersion;
        private final String storageFormat;

        Kind(int oldestVersion, String storageFormat) {
            this.oldestVersion = oldestVersion;
            this.storageFormat = storageFormat;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The program says which it is, since "docker" is often Podman. */
    static Engine find(String program, Scripts scripts) throws IOException, InterruptedException {
        Matcher version = ask(scripts, VERSION, program, "--version");
        Kind kind = Kind.valueOf(version.group(1).toUpperCase(Locale.ROOT));
        if (Integer.parseInt(version.group(2)) < kind.oldestVersion) {
            throw new AgentException("The container engine " + program + " is " + kind.label() + " " + version.group(2)
                    + ", and Tarn needs " + kind.oldestVersion + " or later.");
        }
        Matcher storage = ask(scripts, STORAGE, program, "info", "--format=" + kind.storageFormat);
        List<String> mounts = Files.readAllLines(Path.of("/proc/self/mounts"), ISO_8859_1);
        Path root = Path.of(storage.group(2));
        return new Engine(
                program,
                kind,
                storage.group(1),
                Quotas.areKept(storage.group(1), Files.exists(root) ? root.toRealPath() : root, mounts));
    }

    String describe() {
        return "Jobs that name an image run under " + kind.label() + ". The pool's container engine size is "
                + (enforcesSize
                        ? "enforced by its " + driver + " storage."
                        : "not enforced: its storage is " + driver + ", and not overlay on XFS with project quotas.");
    }

    private static Matcher ask(Scripts scripts, Pattern expected, String... command) throws InterruptedException {
        GuardedProgram.Result result = new GuardedProgram(scripts, List.of(command), PATIENCE, ANSWER_BYTES).run();
        Matcher answer = expected.matcher(result.output());
        if (!result.succeeded() || !answer.find()) {
            throw new AgentException("The container engine does not answer as Podman or Docker would: " + command[0]
                    + " " + command[1] + " " + result.describe());
        }
        return answer;
    }
}
