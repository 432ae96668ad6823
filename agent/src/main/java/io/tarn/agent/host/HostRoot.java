package io.tarn.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the files that say which host and system this is are found: at /, or in a container where they are mounted. */
public record HostRoot(Path path) {
    public static final HostRoot OWN = new HostRoot(Path.of("/"));

    private static final String BOOT_ID = "proc/sys/kernel/random/boot_id";
    private static final Pattern PRETTY_NAME =
            Pattern.compile("^\\h*PRETTY_NAME=(?:\"(.*)\"|'(.*)'|(.*?))\\h*$", Pattern.MULTILINE);

    /** Files that tell this host from any other. Either may be absent. */
    public List<Path> identifiers() {
        return List.of(path.resolve("sys/class/dmi/id/product_uuid"), path.resolve("etc/machine-id"));
    }

    /** A container shares its host's kernel, so it needs no copy of this one. */
    public String bootId() {
        return read(BOOT_ID).or(() -> OWN.read(BOOT_ID)).orElse("").strip();
    }

    /** Of the kernel, which a container shares. */
    public static Duration uptime() {
        String seconds = OWN.read("proc/uptime").orElse("").replaceFirst("(?s)\\D.*", "");
        // Rounded up, so that nothing of this boot comes before it.
        return Duration.ofSeconds(seconds.isEmpty() ? 0 : Long.parseLong(seconds) + 1);
    }

    /** As os-release(5) gives it: a shell's assignment, with no expansion, of which the last counts. */
    Optional<String> distribution() {
        Matcher line = PRETTY_NAME.matcher(
                read("etc/os-release").or(() -> read("usr/lib/os-release")).orElse(""));
        String name = "";
        while (line.find()) {
            if (line.group(1) != null) {
                name = line.group(1).replaceAll("\\\\([$\"`\\\\])", "$1");
            } else {
                name = line.group(2) != null ? line.group(2) : line.group(3).replaceAll("\\\\(.)", "$1");
            }
        }
        return Optional.of(name).filter(text -> !text.isBlank());
    }

    private Optional<String> read(String file) {
        try {
            return Optional.of(new String(Files.readAllBytes(path.resolve(file)), UTF_8));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
