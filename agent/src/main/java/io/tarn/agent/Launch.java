package io.tarn.agent;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the two entry points for supervisors share: {@code --name value} arguments, a log and an exit status. */
public final class Launch {
    private final Map<String, String> values = new HashMap<>();

    /** A program's work. */
    public interface Body {
        void run(Launch arguments) throws InterruptedException;
    }

    private Launch(String[] arguments, List<String> names) {
        for (int i = 0; i < arguments.length; i += 2) {
            if (!names.contains(arguments[i]) || i + 1 == arguments.length) {
                throw new AgentException("The options are " + String.join(", ", names) + ", each with a value.");
            }
            values.put(arguments[i], arguments[i + 1]);
        }
    }

    /** Ends the process with status 1 and one sentence if the body throws an {@link AgentException}. */
    public static void run(String[] arguments, List<String> names, Body body) throws InterruptedException {
        try {
            body.run(new Launch(arguments, names));
        } catch (AgentException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    public static void log(String sentence) {
        System.out.println(Instant.now() + " " + sentence);
    }

    public Optional<String> optional(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public String required(String name) {
        return optional(name).orElseThrow(() -> new AgentException("The option " + name + " is needed."));
    }

    public URI address() {
        try {
            return new URI(required("--address"));
        } catch (URISyntaxException e) {
            throw new AgentException("The address is written like http://host:8080, not '" + e.getInput() + "'.", e);
        }
    }
}
