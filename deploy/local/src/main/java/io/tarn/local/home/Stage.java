package io.tarn.local.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Copies of built programs, so that a rebuild or a move of the checkout cannot touch what is running. A copy is
 * named after its source's file names, sizes and times, is made once, never changes, and replaces the copy before it.
 */
public record Stage(Path folder) {

    /** The copy of a folder, or of just the given entries of it. */
    public Path copy(String name, Path source, String... entries) {
        if (!Files.isDirectory(source)) {
            throw new LocalFailure(source + " is missing: build Tarn with 'mvn -Dquick -DskipTests package'.");
        }
        try {
            List<Path> files = new ArrayList<>();
            for (String entry : entries.length == 0 ? List.of("") : List.of(entries)) {
                try (Stream<Path> tree = Files.walk(source.resolve(entry))) {
                    tree.sorted().map(source::relativize).forEach(files::add);
                }
            }
            Path copy = folder.resolve(name + "-" + fingerprint(source, files));
            if (!Files.isDirectory(copy)) {
                PrivateFiles.list(folder).stream()
                        .filter(old -> String.valueOf(old.getFileName()).matches(name + "-[0-9a-f]{8}"))
                        .filter(old -> !old.equals(copy))
                        .forEach(PrivateFiles::delete);
                make(copy, source, files);
            }
            return copy;
        } catch (IOException e) {
            throw LocalFailure.of(source + " cannot be copied to " + folder, e);
        }
    }

    private void make(Path copy, Path source, List<Path> files) throws IOException {
        Path draft = Files.createTempDirectory(PrivateFiles.folder(folder), ".draft");
        try {
            for (Path file : files) {
                if (!Files.exists(draft.resolve(file), NOFOLLOW_LINKS)) {
                    Files.copy(source.resolve(file), draft.resolve(file), NOFOLLOW_LINKS);
                }
            }
            Files.move(draft, copy, ATOMIC_MOVE);
        } catch (IOException e) {
            // Unless another process made the same copy meanwhile.
            if (!Files.isDirectory(copy)) {
                throw e;
            }
        } finally {
            PrivateFiles.delete(draft);
        }
    }

    private static String fingerprint(Path source, List<Path> files) throws IOException {
        StringBuilder listing = new StringBuilder();
        for (Path file : files) {
            Path original = source.resolve(file);
            if (Files.isRegularFile(original, NOFOLLOW_LINKS)) {
                listing.append(file).append(Files.size(original)).append(Files.getLastModifiedTime(original));
            }
        }
        return UUID.nameUUIDFromBytes(listing.toString().getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }
}
