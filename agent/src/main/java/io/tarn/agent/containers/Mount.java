package io.tarn.agent.containers;

import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file or folder of the host's, and where a container sees it. */
public record Mount(Path source, Path target, boolean readOnly) {
    private static final Pattern WRITTEN = Pattern.compile("(/[^:\\p{Cc}]*)(?::(/[^:\\p{Cc}]*))?(?::(ro|rw))?");

    /** An engine reads a mount as a line of comma-separated values. */
    private static final Pattern MISREAD = Pattern.compile("[,\"\\p{Cc}]");

    public Mount {
        for (Path path : List.of(source, target)) {
            if (MISREAD.matcher(path.toString()).find()) {
                throw new AgentException("Containers cannot mount " + Refusal.quote(path.toString())
                        + ", whose name has a comma, a quotation mark or a control character.");
            }
        }
        if (target.getNameCount() == 0) {
            throw new AgentException("Containers cannot have " + source + " mounted at /, where their image is.");
        }
    }

    public static Mount parse(String text) {
        Matcher parts = WRITTEN.matcher(text);
        if (!parts.matches()) {
            throw new AgentException("A container mount is PATH[:INSIDE][:ro], with absolute paths, unlike "
                    + Refusal.quote(text) + ".");
        }
        Path source = Path.of(parts.group(1));
        Path target = parts.group(2) == null ? source : Path.of(parts.group(2));
        return new Mount(source, target.normalize(), "ro".equals(parts.group(3)));
    }

    static Mount inPlace(Path path) {
        return new Mount(path, path, false);
    }

    /** With its links followed now, so that a later change to one cannot redirect it. */
    Mount resolved() throws IOException {
        if (!Files.exists(source)) {
            throw new AgentException("The container mount " + source + " does not exist on this host.");
        }
        return new Mount(source.toRealPath(), target, readOnly);
    }

    /** As namespaces.pl reads it. */
    String order() {
        return source + "\n" + target + "\n" + (readOnly ? 1 : 0);
    }

    String option() {
        return "--mount=type=bind,source=" + source + ",target=" + target + (readOnly ? ",readonly" : "");
    }
}
