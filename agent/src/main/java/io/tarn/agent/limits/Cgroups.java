package io.tarn.agent.limits;

import io.tarn.agent.AgentException;
import io.tarn.agent.limits.RunCgroups.Tree;
import io.tarn.api.v1.Enforcement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where runs' cgroups can be made, which is always beneath the agent's own, and what they can enforce there. */
public final class Cgroups {
    private static final String MEMORY = "memory";
    private static final String CPU = "cpu";

    private final Map<Tree, Path> parents = new EnumMap<>(Tree.class);
    private final List<String> enforced = new ArrayList<>();
    private String obstacle = "the agent's cgroup has no controller for that";

    private Cgroups() {}

    /**
     * May move this process into a cgroup beneath its own, so it comes before the first child process that lasts.
     *
     * @param limits without them, a run's cgroup only keeps its processes together
     */
    public static Cgroups open(boolean limits) {
        return open(Path.of("/proc/self"), ProcessHandle.current().pid(), limits);
    }

    static Cgroups open(Path process, long pid, boolean limits) {
        Cgroups cgroups = new Cgroups();
        OwnCgroups own = new OwnCgroups(process);
        own.unified().map(Delegation::parentFor).ifPresent(parent -> cgroups.useVersion2(parent, pid, limits));
        if (limits) {
            cgroups.useVersion1(own);
        } else {
            cgroups.obstacle = "they are turned off on this machine's agent";
        }
        return cgroups;
    }

    public RunCgroups of(String runId) {
        Map<Tree, Path> folders = new EnumMap<>(Tree.class);
        parents.forEach((tree, parent) -> folders.put(tree, parent.resolve("tarn-run-" + runId)));
        return new RunCgroups(folders);
    }

    public Enforcement enforcement() {
        boolean cpu = enforced.contains(CPU);
        boolean memory = enforced.contains(MEMORY);
        String how = " enforced through cgroups "
                + (parents.containsKey(Tree.MEMORY) || parents.containsKey(Tree.CPU) ? "v1" : "v2");
        String message;
        if (cpu == memory) {
            message = "CPU and memory limits are" + (cpu ? how : " not enforced: " + obstacle);
        } else {
            message = (cpu ? "CPU" : "Memory") + " limits are" + how + ". " + (cpu ? "Memory" : "CPU")
                    + " limits are not: " + obstacle;
        }
        return Enforcement.newBuilder()
                .setCpu(cpu)
                .setMemory(memory)
                .setMessage(message + ".")
                .build();
    }

    private void useVersion2(Path parent, long pid, boolean limits) {
        if (!mayWrite(parent, "cgroup.subtree_control")) {
            return;
        }
        parents.put(Tree.UNIFIED, parent);
        try {
            enforced.addAll(limits ? Delegation.enable(parent, List.of(CPU, MEMORY), pid) : List.of());
        } catch (AgentException e) {
            obstacle = String.valueOf(e.getMessage());
        }
    }

    /** A controller is in one version or the other, never in both. */
    private void useVersion1(OwnCgroups own) {
        if (use(Tree.MEMORY, own.version1(MEMORY), "memory.limit_in_bytes")) {
            enforced.add(MEMORY);
        }
        if (use(Tree.CPU, own.version1(CPU), "cpu.cfs_quota_us")) {
            enforced.add(CPU);
        }
        // Any v2 cgroup counts CPU time.
        if (!parents.containsKey(Tree.UNIFIED)) {
            use(Tree.CPUACCT, own.version1("cpuacct"), "cpuacct.usage");
        }
    }

    private boolean use(Tree tree, Optional<Path> own, String file) {
        own.filter(parent -> mayWrite(parent, file)).ifPresent(parent -> parents.put(tree, parent));
        return parents.containsKey(tree);
    }

    private boolean mayWrite(Path parent, String file) {
        if (!Files.exists(parent.resolve(file))) {
            return false;
        }
        if (!Files.isWritable(parent)) {
            obstacle = "the agent may not write to its cgroup; run it as root, with /sys/fs/cgroup writable";
            return false;
        }
        return true;
    }
}
