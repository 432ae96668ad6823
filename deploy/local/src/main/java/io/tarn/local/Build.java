package io.tarn.local;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the built programs are, in a checkout or in an archive that {@code distribution/pack} made.
 *
 * @param root the folder of the tarn script
 */
public record Build(Path root) {
    /** Holds tarn-cli.jar and its lib. */
    public Path command() {
        return find("command", "cli/target");
    }

    public Path service(String kind) {
        return find(kind, kind + "/target/quarkus-app");
    }

    /** Holds a folder for each embedded server. */
    public Path servers() {
        return find("servers", "deploy/local/target/servers");
    }

    private Path find(String inArchive, String inCheckout) {
        Path lib = root.resolve("lib");
        return Files.isDirectory(lib.resolve("command")) ? lib.resolve(inArchive) : root.resolve(inCheckout);
    }
}
