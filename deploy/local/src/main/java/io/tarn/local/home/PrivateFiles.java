package io.tarn.local.home;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Files that only their owner reads, and that a crash leaves either old or new. */
public final class PrivateFiles {
    private static final Gson JSON = new GsonBuilder().setPrettyPrinting().create();

    private PrivateFiles() {}

    public static Path folder(Path folder) {
        try {
            return Files.isDirectory(folder)
                    ? folder
                    : Files.createDirectories(
                            folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw LocalFailure.of("The folder " + folder + " cannot be made", e);
        }
    }

    public static void write(Path file, String text) {
        try {
            Path draft = Files.createTempFile(folder(file.resolveSibling("")), ".", ".new");
            Files.writeString(draft, text, WRITE, SYNC);
            Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException e) {
            throw LocalFailure.of("The file " + file + " cannot be written", e);
        }
    }

    /** For a file that a person writes: makes it with this text if it is missing, and takes others' rights to it away. */
    public static void keepPrivate(Path file, String firstText) {
        if (!Files.exists(file, NOFOLLOW_LINKS)) {
            write(file, firstText);
        }
        try {
            Set<PosixFilePermission> rights = Files.getPosixFilePermissions(file);
            if (rights.retainAll(PosixFilePermissions.fromString("rw-------"))) {
                Files.setPosixFilePermissions(file, rights);
            }
        } catch (IOException e) {
            throw LocalFailure.of("The file " + file + " cannot be closed to other users", e);
        }
    }

    public static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (CharacterCodingException e) {
            throw new LocalFailure("The file " + file + " is not UTF-8 text: save it as UTF-8.", e);
        } catch (IOException e) {
            throw LocalFailure.of("The file " + file + " cannot be read", e);
        }
    }

    public static void writeJson(Path file, Object value) {
        write(file, JSON.toJson(value) + "\n");
    }

    public static <T> Optional<T> readJson(Path file, Class<T> type) {
        try {
            return read(file).map(text -> JSON.fromJson(text, type));
        } catch (JsonParseException e) {
            throw new LocalFailure("The file " + file + " is damaged: it is not the JSON that Tarn wrote.", e);
        }
    }

    /** What a folder holds, by name; nothing where there is no such folder. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a file or a whole folder, if it is there, following no link. */
    public static void delete(Path path) {
        if (!Files.exists(path, NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(entry);
            }
        } catch (NoSuchFileException e) {
            // Another process was quicker.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
