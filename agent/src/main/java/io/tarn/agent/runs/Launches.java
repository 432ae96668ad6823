package io.tarn.agent.runs;

import io.tarn.agent.AgentException;
import io.tarn.agent.containers.Containers;
import io.tarn.agent.files.WorkFolder;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.limits.Limits;
import io.tarn.agent.limits.RunCgroups;
import io.tarn.agent.usage.Devices;
import io.tarn.agent.users.JobUsers;
import io.tarn.agent.users.UnixUser;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.AcceleratorReading;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what node-service asks for into what the journal and a keeper need. */
final class Launches {
    private final JobUsers users;
    private final WorkFolder folders;
    private final JobEnvironment environment;
    private final Cgroups cgroups;
    private final Optional<Containers> containers;
    private final Supplier<Host> host;

    /** @param user null on a single-user machine */
    record Launch(String runId, @Nullable UnixUser user, Map<String, String> entry, Request request) {}

    Launches(
            JobUsers users,
            WorkFolder folders,
            Cgroups cgroups,
            Optional<Containers> containers,
            Supplier<Host> host,
            Supplier<List<AcceleratorReading>> accelerators,
            Consumer<String> log)
            throws IOException {
        String path =
                JobPath.of(System.getenv().getOrDefault("PATH", ""), users.isSingleUser(), folders.programs(), log);
        String language = System.getenv().getOrDefault("LANG", "");
        this.users = users;
        this.folders = folders;
        this.cgroups = cgroups;
        this.containers = containers;
        this.host = host;
        this.environment = new JobEnvironment(
                path, language.toLowerCase(Locale.ROOT).matches(".*\\.utf-?8") ? language : "C.UTF-8", accelerators);
    }

    /** @throws AgentException with a sentence for the job's submitter */
    Launch plan(RunSpec run, String node) throws IOException {
        if (run.getCommandCount() == 0 || run.getCommandList().stream().anyMatch(word -> word.contains("\0"))) {
            throw new AgentException("The command is empty or holds a NUL character.");
        }
        if (!run.getWorkdir().isEmpty() && !run.getWorkdir().startsWith("/")) {
            throw new AgentException("The workdir must be an absolute path.");
        }
        Optional<UnixUser> user = users.of(run);
        boolean contained = !run.getImage().isEmpty();
        Limits asked = Limits.of(run, host.get().getSize(), host.get().getEnforcement());
        Limits limits = contained ? Containers.atLeastToStart(asked) : asked;

        Map<String, String> entry =
                new HashMap<>(Map.of(Entry.PROJECT, run.getProject(), Entry.WORKDIR, run.getWorkdir()));
        user.ifPresent(known -> entry.put(Entry.USER, known.format()));
        entry.put(Entry.MEMORY_LIMIT, Long.toString(limits.memoryBytes()));
        entry.put(Entry.CPU_LIMIT, Integer.toString(limits.cpuMillis()));
        entry.putAll(Devices.journalValues(run));

        Request request = folders.enter(new Request(), run.getRunId(), run.getWorkdir())
                .as(user.orElse(null))
                .with("seconds", limitSeconds(run))
                .withAll("mask", run.getSecretsMap().values());
        Map<String, String> variables = environment.of(run, node, folders.of(run.getRunId()), userVariables(run, user));
        if (contained) {
            entry.putAll(containers
                    .orElseThrow(() ->
                            new AgentException("The job names an image, and this machine has no container engine."))
                    .plan(run, user.orElseThrow(), limits, variables, folders, request));
        } else {
            RunCgroups own = cgroups.of(run.getRunId());
            entry.putAll(own.journalValues());
            own.addTo(request.withAll("word", run.getCommandList()), limits);
            variables.forEach((name, value) -> request.with("variable", name + "=" + value));
        }
        return new Launch(run.getRunId(), user.orElse(null), entry, request);
    }

    private Map<String, String> userVariables(RunSpec run, Optional<UnixUser> user) {
        if (user.isEmpty()) {
            String name = System.getProperty("user.name");
            return Map.of("USER", name, "LOGNAME", name, "HOME", System.getProperty("user.home"));
        }
        String home = folders.home(run.getRunId()).toString();
        return Map.of("USER", user.get().name(), "LOGNAME", user.get().name(), "HOME", home, "TMPDIR", home);
    }

    /** Rounded up. 0 is no limit. */
    private static long limitSeconds(RunSpec run) {
        long seconds = run.getTimeLimit().getSeconds() + (run.getTimeLimit().getNanos() > 0 ? 1 : 0);
        return Math.min(Math.max(seconds, 0), Integer.MAX_VALUE);
    }
}
