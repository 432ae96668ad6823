package io.tarn.agent.keeper;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The Perl scripts that make the system calls a JVM cannot: fork, setuid, setsid and prctl. They start with an empty
 * environment, and take on a job's only once they have given up root.
 */
public final class Scripts {
    private final Path folder;

    private Scripts(Path folder) {
        this.folder = folder;
    }

    public static Scripts install(Path stateFolder) throws IOException {
        Path folder = Files.createDirectories(stateFolder.resolve("scripts"));
        for (String name : List.of(
                "common.pl",
                "cgroups.pl",
                "container.pl",
                "namespaces.pl",
                "keeper.pl",
                "door.pl",
                "tunnels.pl",
                "ports.pl",
                "masks.pl",
                "archive.pl",
                "guard.pl",
                "kmsg.pl")) {
            try (InputStream script = Objects.requireNonNull(Scripts.class.getResourceAsStream(name))) {
                Files.copy(script, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        if (Programs.output("perl", folder.resolve("common.pl").toString()).isEmpty()) {
            throw new AgentException("The agent needs Linux on x86_64 or aarch64, and Perl 5.14 or later.");
        }
        return new Scripts(folder);
    }

    /** Where the scripts write their own troubles. */
    public Path errors() {
        return folder.resolve("errors.log");
    }

    public Process start(String script, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("perl", script));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(errors().toFile()));
        builder.environment().clear();
        return builder.start();
    }
}
