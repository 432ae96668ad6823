package io.tarn.agent.keeper;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds where runs' cgroups can be made. */
public final class Cgroups {
    private static final String VERSION_2 = "0::/";

    private Cgroups() {}

    /** The agent's own cgroup in the v2 tree, if there is one and the agent may write to it. */
    public static Optional<Path> parent() {
        try {
            return Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                    .filter(line -> line.startsWith(VERSION_2))
                    .flatMap(line -> Stream.of("/sys/fs/cgroup", "/sys/fs/cgroup/unified")
                            .map(tree -> Path.of(tree, line.substring(VERSION_2.length()))))
                    .filter(cgroup -> Files.isWritable(cgroup.resolve("cgroup.subtree_control")))
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
