package io.tarn.agent.runs;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.host.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Works out jobs' default PATH. */
final class JobPath {
    private static final String STANDARD = "/usr/local/bin:/usr/bin:/bin";

    private JobPath() {}

    /**
     * The folders of the agent's PATH that jobs can reach, then the standard ones. Where those have python3 but no
     * python, as on Debian, a link in {@code programs} supplies it.
     */
    static String of(String agentPath, boolean singleUser, Path programs, Consumer<String> log) throws IOException {
        List<Path> all = Arrays.stream((agentPath + ":" + STANDARD).split(":", -1))
                .filter(folder -> folder.startsWith("/") && new File(folder).isDirectory())
                .map(Path::of)
                .distinct()
                .toList();
        List<Path> reachable = new ArrayList<>(all.stream()
                .filter(folder -> singleUser || Disk.isOpenToAll(folder))
                .toList());
        if (reachable.size() < all.size()) {
            log.accept("Jobs run as unprivileged users, so their PATH leaves out "
                    + join(all.stream().filter(folder -> !reachable.contains(folder))) + ".");
        }
        Optional<Path> python3 = find("python3", reachable);
        if (find("python", reachable).isEmpty() && python3.isPresent()) {
            Path link = Disk.createFolders(programs, Disk.READABLE).resolve("python");
            if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(python3.get())) {
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, python3.get());
            }
            reachable.add(programs);
            log.accept("For jobs, python is " + python3.get() + ".");
        }
        return join(reachable.stream());
    }

    private static Optional<Path> find(String program, List<Path> folders) {
        return folders.stream()
                .map(folder -> folder.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static String join(Stream<Path> folders) {
        return folders.map(Path::toString).collect(joining(":"));
    }
}
