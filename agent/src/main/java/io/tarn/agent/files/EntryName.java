package io.tarn.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * A name in a tar archive, or a path asked for in a job's folder.
 *
 * @param steps its parts, less empty ones and "."
 */
public record EntryName(boolean absolute, List<String> steps) {
    /** Makes sure that a path is a real folder, and not a link to one. */
    public interface FolderMaker {
        void make(Path folder) throws IOException;
    }

    public static EntryName of(String text) {
        return new EntryName(
                text.startsWith("/"),
                Arrays.stream(text.split("/", -1))
                        .filter(step -> !step.isEmpty() && !step.equals("."))
                        .toList());
    }

    public boolean leadsOut() {
        return absolute || steps.contains("..");
    }

    /** Where a name that does not lead out goes in a folder, once every step on the way has been made a real folder. */
    public Path placeIn(Path folder, FolderMaker folders) throws IOException {
        Path path = folder;
        for (String step : steps) {
            folders.make(path);
            path = path.resolve(fileName(step));
        }
        return path;
    }

    /** As the target of a symbolic link. */
    public Path toPath() throws IOException {
        return steps.isEmpty() && !absolute ? Path.of(".") : placeIn(Path.of(absolute ? "/" : ""), folder -> {});
    }

    /** The name with the text's UTF-8 bytes. {@code Path.of(text)} would use the process's locale; a URI does not. */
    private static Path fileName(String step) throws IOException {
        if (step.contains("\0")) {
            throw new IOException(Refusal.quote(step) + " is not a file name");
        }
        String escaped = HexFormat.of().withPrefix("%").formatHex(step.getBytes(UTF_8));
        return Path.of(URI.create("file:///" + escaped)).getName(0);
    }
}
