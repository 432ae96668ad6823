package io.tarn.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.AgentException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Runs the POSIX utilities that do what the JDK cannot. */
public final class Programs {
    private Programs() {}

    public static boolean isRoot() {
        return output("id", "-u").equals(Optional.of("0"));
    }

    /** What the program printed, or empty if it ended with a failure. */
    public static Optional<String> output(String... command) {
        return output(List.of(command));
    }

    public static Optional<String> output(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            process.getOutputStream().close();
            try (InputStream output = process.getInputStream()) {
                String text = new String(output.readAllBytes(), UTF_8).strip();
                return process.onExit().join().exitValue() == 0 ? Optional.of(text) : Optional.empty();
            }
        } catch (IOException e) {
            throw new AgentException("The agent needs the program " + command.get(0) + " on its PATH.", e);
        }
    }
}
