package io.tarn.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A real agent for a supervisor to start, with {@link Agent#JVM_FLAGS}:
 *
 * <pre>AgentMain --address URL --state FOLDER [--join-token-file FILE] [--name NAME] [--flavor FLAVOR]</pre>
 *
 * The file is read only when the machine has to enrol. Any signal may end the process; jobs go on running.
 */
public final class AgentMain {
    private static final List<String> OPTIONS =
            List.of("--address", "--state", "--join-token-file", "--name", "--flavor");

    private AgentMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        Launch.run(arguments, OPTIONS, given -> {
            AgentOptions options = AgentOptions.builder(given.address(), Path.of(given.required("--state")))
                    .joinTokens(() -> given.optional("--join-token-file").flatMap(AgentMain::readToken))
                    .name(given.optional("--name").orElse(null))
                    .flavor(given.optional("--flavor").orElse(null))
                    .build();
            try (Agent agent = new Agent(options, Launch::log)) {
                agent.run();
            }
        });
    }

    private static Optional<String> readToken(String file) {
        try {
            return Optional.of(Files.readString(Path.of(file)).strip()).filter(token -> !token.isEmpty());
        } catch (NoSuchFileException e) {
            throw new AgentException("This machine needs a join token to enrol, and there is no file " + file + ".", e);
        } catch (IOException e) {
            throw new AgentException("The join token in " + file + " cannot be read.", e);
        }
    }
}
