package io.tarn.agent.containers;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the shell that is a container's first process reads from container.pl. A job's command and variables travel this
 * way alone, so they are on no command line, in no file, and in neither the engine's environment nor its records.
 */
final class StartScript {
    /** The keeper's pipe for the job's output. */
    static final Path OUTPUT = Path.of("/dev/tarn-output");

    /** The keeper finds the container's cgroups before it answers. */
    static final String GREETING = "echo ready; exec /bin/sh -s";

    /**
     * The shell then waits for more, which keeps the container and its counters until the keeper has done. The job's
     * higher score spares the shell when memory is filled by files in /dev/shm, and no process is large.
     */
    private static final String TEMPLATE = """
            (
            echo 250 >/proc/self/oom_score_adj
            exec </dev/null >%s 2>&1
            umask 022
            cd -P %s || exit 126
            unset OLDPWD
            %s
            exec %s
            ); echo "exit $?"
            """;

    private StartScript() {}

    static String of(List<String> command, Map<String, String> variables, String folder) {
        return TEMPLATE.formatted(
                OUTPUT,
                quote(folder),
                variables.entrySet().stream().map(StartScript::export).collect(joining("\n")),
                command.stream().map(StartScript::quote).collect(joining(" ")));
    }

    /** "command" keeps a name that this shell has made read-only from ending it. */
    private static String export(Map.Entry<String, String> variable) {
        if (!variable.getKey().matches("[A-Za-z_]\\w*")) {
            throw new AgentException(
                    "No container can have the environment variable " + Refusal.quote(variable.getKey()) + ".");
        }
        return "command export " + quote(variable.getKey() + "=" + variable.getValue());
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
