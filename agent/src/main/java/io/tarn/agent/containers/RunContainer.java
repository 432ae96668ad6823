package io.tarn.agent.containers;

import io.tarn.agent.keeper.GuardedProgram;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.limits.RunCgroups;
import io.tarn.agent.limits.RunCgroups.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One run's container, as the journal has it: enough to measure it and to remove it.
 *
 * @param engine the program
 * @param folder closed to jobs. The keeper makes it, and deletes it once the container has gone
 */
public record RunContainer(String engine, Path folder) {
    private static final String ENGINE = "engine";
    private static final String FOLDER = "container";

    /** From a journal entry's values; empty for a run that is a plain process. */
    public static Optional<RunContainer> among(Map<String, String> values) {
        return Optional.ofNullable(values.get(ENGINE))
                .flatMap(engine -> Optional.ofNullable(values.get(FOLDER))
                        .map(folder -> new RunContainer(engine, Path.of(folder))));
    }

    public void addTo(Request request) {
        request.with(ENGINE, engine)
                .with(FOLDER, folder)
                .with("name", name())
                .withAll("enginevariable", GuardedProgram.environment());
    }

    String name() {
        return Objects.requireNonNull(folder.getFileName()).toString();
    }

    Map<String, String> journalValues() {
        Map<String, String> values = new HashMap<>(cgroups().journalValues());
        values.put(ENGINE, engine);
        values.put(FOLDER, folder.toString());
        return values;
    }

    /** The engine chooses where they are, so these are the links to them that container.pl makes. */
    RunCgroups cgroups() {
        return new RunCgroups(
                Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"))
                        ? Map.of(Tree.UNIFIED, link(""))
                        : Map.of(Tree.MEMORY, link("memory"), Tree.CPU, link("cpu"), Tree.CPUACCT, link("cpuacct")));
    }

    private Path link(String controller) {
        return folder.resolve("cgroup." + controller);
    }
}
