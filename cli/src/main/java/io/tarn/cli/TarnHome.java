package io.tarn.cli;

import io.tarn.cli.api.Address;
import java.nio.file.Path;

/** The folder that holds the local installation and the command's sign-in. */
public record TarnHome(Path path) {
    public static TarnHome of(Shell shell) {
        Path userHome = Path.of(shell.variable("HOME").orElseGet(() -> System.getProperty("user.home")));
        return new TarnHome(shell.variable("TARN_HOME")
                .map(shell.folder()::resolve)
                .orElse(userHome.resolve(".tarn"))
                .normalize());
    }

    /** Holds a state folder for each agent on this machine. */
    public Path agents() {
        return path.resolve("agents");
    }

    /** The local installation's simulated machines. */
    public Path simulator() {
        return path.resolve("simulator");
    }

    /** Another installation's simulated machines, whose credentials must not go to the local one. */
    public Path simulator(Address installation) {
        return path.resolve("simulator-" + installation.fileName());
    }
}
