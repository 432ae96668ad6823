package io.tarn.local.home;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** Where a home keeps each thing. A change here that old homes do not fit raises {@link #VERSION}. */
public record Layout(Path root) {
    private static final String VERSION = "1";
    private static final SecureRandom RANDOM = new SecureRandom();

    public Layout {
        root = root.toAbsolutePath().normalize();
    }

    /** Makes the home if it is new, and refuses one that this release cannot read. */
    public void open() {
        if (Files.exists(restoring())) {
            throw new LocalFailure(
                    "A restore into %s has not finished. If it was interrupted, empty that folder and restore again."
                            .formatted(root));
        }
        Path file = root.resolve("layout-version");
        Optional<String> found = PrivateFiles.read(file).map(String::strip);
        if (found.isEmpty()) {
            PrivateFiles.write(file, VERSION + "\n");
        } else if (!found.get().equals(VERSION)) {
            throw new LocalFailure("%s has layout version %s and this Tarn reads version %s: use a newer Tarn."
                    .formatted(root, found.get(), VERSION));
        }
    }

    public Path settings() {
        return root.resolve("settings.env");
    }

    /** Exists only while a backup is being unpacked. */
    public Path restoring() {
        return root.resolve("restoring");
    }

    /** Holds the time of the latest restore, if there has been one. */
    public Path restoreTime() {
        return root.resolve("restore-time");
    }

    public Path ports() {
        return root.resolve("ports.json");
    }

    public Path data(String server) {
        return root.resolve("data").resolve(server);
    }

    public Path programs() {
        return root.resolve("programs");
    }

    public Path run() {
        return root.resolve("run");
    }

    public Path logs() {
        return root.resolve("logs");
    }

    public Path log(String process) {
        return logs().resolve(process + ".log");
    }

    public Path signIn() {
        return root.resolve("sign-in.json");
    }

    public Path localSignIn() {
        return root.resolve("local-sign-in.json");
    }

    /** Holds the sign-ins behind {@code tarn token --role}. */
    public Path serviceAccounts() {
        return root.resolve("service-accounts");
    }

    /** Holds a state folder for each agent on this machine. */
    public Path agents() {
        return root.resolve("agents");
    }

    public Path localAgent() {
        return agents().resolve("local");
    }

    public Path simulator() {
        return root.resolve("simulator");
    }

    /** Another installation's simulated machines, whose credentials must not go to the local one. */
    public Path simulator(String installation) {
        return root.resolve("simulator-" + installation);
    }

    public Path secretFile(String name) {
        return root.resolve("secrets").resolve(name);
    }

    /** The secret of this name, generated the first time that it is asked for. */
    public String secret(String name) {
        synchronized (RANDOM) {
            return PrivateFiles.read(secretFile(name)).map(String::strip).orElseGet(() -> generate(name));
        }
    }

    private String generate(String name) {
        byte[] bytes = new byte[20];
        RANDOM.nextBytes(bytes);
        String secret = HexFormat.of().formatHex(bytes);
        PrivateFiles.write(secretFile(name), secret + "\n");
        return secret;
    }
}
