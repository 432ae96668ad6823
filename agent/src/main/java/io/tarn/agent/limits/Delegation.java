package io.tarn.agent.limits;

import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Hands a v2 cgroup's controllers down to the runs' cgroups. The kernel allows that only in the root, or in a cgroup that
 * holds no process: so the agent first moves into a leaf of its own, where its keepers are then born.
 */
final class Delegation {
    private static final String LEAF = "tarn-agent";
    private static final String ADVICE = "start it with 'systemd-run --scope -p Delegate=yes', or as a service with"
            + " Delegate=yes and DelegateSubgroup=" + LEAF;

    private Delegation() {}

    /** Where runs' cgroups go, for an agent in this cgroup. */
    static Path parentFor(Path own) {
        return own.endsWith(LEAF) ? own.resolve("..").normalize() : own;
    }

    /**
     * Returns those of the controllers that runs' cgroups will have.
     *
     * @throws AgentException with the end of a sentence
     */
    static List<String> enable(Path parent, List<String> wanted, long pid) {
        try {
            List<String> offered = words(parent.resolve("cgroup.controllers")).stream()
                    .filter(wanted::contains)
                    .toList();
            if (!words(parent.resolve("cgroup.subtree_control")).containsAll(offered)) {
                vacate(parent, Long.toString(pid));
                Files.writeString(
                        parent.resolve("cgroup.subtree_control"),
                        offered.stream().map(name -> "+" + name).collect(Collectors.joining(" ")),
                        WRITE);
            }
            return offered;
        } catch (IOException e) {
            throw new AgentException("the agent's cgroup cannot hand on its controllers (" + Disk.describe(e) + ")");
        }
    }

    private static void vacate(Path parent, String pid) throws IOException {
        List<String> members = words(parent.resolve("cgroup.procs"));
        boolean isRoot = !Files.exists(parent.resolve("cgroup.type"));
        if (isRoot || members.isEmpty()) {
            return;
        }
        if (!members.stream().allMatch(pid::equals)) {
            throw new AgentException("the agent shares its cgroup with other processes; " + ADVICE);
        }
        // While a job ran, systemd could not put the service's next process into a cgroup that hands on controllers.
        if (parent.toString().endsWith(".service")) {
            throw new AgentException("the agent's service has no subgroup for it; " + ADVICE);
        }
        Files.writeString(Files.createDirectories(parent.resolve(LEAF)).resolve("cgroup.procs"), pid);
    }

    private static List<String> words(Path file) throws IOException {
        String text = Files.readString(file).strip();
        return text.isEmpty() ? List.of() : List.of(text.split("\\s+"));
    }
}
