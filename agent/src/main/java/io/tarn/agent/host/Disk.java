package io.tarn.agent.host;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** File operations with the durability and modes that the agent relies on. */
public final class Disk {
    public static final int PRIVATE = 0700;
    public static final int READABLE = 0755;

    private Disk() {}

    /** Makes a folder and its missing parents with this mode, whatever the umask. */
    public static Path createFolders(Path folder, int mode) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = folder.toAbsolutePath().getParent();
            if (parent != null) {
                createFolders(parent, mode);
            }
            setMode(Files.createDirectories(folder), mode);
        }
        return folder;
    }

    public static void setMode(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode);
    }

    /** Replaces a file with one that only its owner can read, all at once and durably. */
    public static void replace(Path file, String text) throws IOException {
        Path folder = file.resolveSibling(".");
        Path draft = Files.createTempFile(
                folder,
                "draft",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        sync(Files.writeString(draft, text));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(folder);
    }

    /** Of a folder, makes the names in it durable. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            channel.force(true);
        }
    }

    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Whether a user who owns none of it can pass through every folder down to this one. */
    public static boolean isOpenToAll(Path folder) {
        try {
            for (Path step : List.of(folder.toAbsolutePath(), folder.toRealPath())) {
                for (Path part = step; part != null; part = part.getParent()) {
                    if (!Files.getPosixFilePermissions(part).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                        return false;
                    }
                }
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Deletes trees that jobs have written to. rm follows no link, even one swapped in meanwhile, and copes with any
     * depth. Root needs no help with read-only folders, and must not change modes in a tree that a job can alter.
     */
    public static void deleteTrees(List<Path> trees) throws IOException {
        List<Path> left = remove(trees);
        if (!left.isEmpty() && !Programs.isRoot()) {
            runOn(left, "chmod", "-R", "u+rwx");
            left = remove(left);
        }
        if (!left.isEmpty()) {
            throw new IOException(left.get(0) + " cannot be deleted");
        }
    }

    /** What went wrong, for the end of a sentence. The JDK leaves out the reason for the commonest failures. */
    public static String describe(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return message + " does not exist";
        }
        return failure instanceof FileAlreadyExistsException ? message + " is in the way" : message;
    }

    private static List<Path> remove(List<Path> trees) {
        if (!trees.isEmpty()) {
            runOn(trees, "rm", "-rf");
        }
        return trees.stream().filter(tree -> Files.exists(tree, NOFOLLOW_LINKS)).toList();
    }

    private static void runOn(List<Path> trees, String... program) {
        List<String> command = new ArrayList<>(List.of(program));
        trees.forEach(tree -> command.add(tree.toAbsolutePath().toString()));
        Programs.output(command);
    }
}
