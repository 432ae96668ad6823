package io.tarn.agent.users;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Whom a root agent runs a job as.
 *
 * @param groups the primary one first
 */
public record UnixUser(String name, int uid, List<Integer> groups) {
    public UnixUser {
        groups = List.copyOf(groups);
    }

    /** The reverse of {@link #format}. */
    public static UnixUser parse(String text) {
        String[] parts = text.split(":", 3);
        return new UnixUser(
                parts[2],
                Integer.parseInt(parts[0]),
                Arrays.stream(parts[1].split(",", -1)).map(Integer::valueOf).toList());
    }

    public String format() {
        return uid + ":" + groups.stream().map(String::valueOf).collect(joining(",")) + ":" + name;
    }

    /** Of a link, the link itself. */
    public void own(Path path) throws IOException {
        Files.setAttribute(path, "unix:gid", groups.get(0), NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:uid", uid, NOFOLLOW_LINKS);
    }
}
