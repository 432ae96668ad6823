package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.tarn.agent.files.EntryName;
import io.tarn.cli.Failure;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Unpacks a job's files as {@code cp -r} would copy them. The archive is someone else's work: nothing is written outside
 * the copy, nothing is written through a link, and no link is made that leads out of the copy.
 */
public final class Unpacker {
    private final Path source;
    /** Where the file or folder asked for lands. */
    private final Path copy;

    private final boolean mustBeFolder;
    private final Consumer<String> warnings;
    private boolean streamed;

    private Unpacker(Path source, Path copy, boolean mustBeFolder, Consumer<String> warnings) {
        this.source = source;
        this.copy = copy;
        this.mustBeFolder = mustBeFolder;
        this.warnings = warnings;
    }

    /** A path that is empty or "." puts all that the job's folder holds into the destination. */
    public static Unpacker forCopy(String path, Path workingFolder, String destination, Consumer<String> warnings) {
        Path source = Path.of(path).normalize();
        if (source.isAbsolute() || source.startsWith("..")) {
            throw Failure.usage("The path must be relative to the job's folder and inside it, which "
                    + Refusal.quote(path) + " is not.");
        }
        Path named = workingFolder.resolve(destination);
        try {
            if (Files.isDirectory(named)) {
                return new Unpacker(source, named.toRealPath().resolve(lastPart(source)), false, warnings);
            }
            Path copy = Files.isRegularFile(named)
                    ? named.toRealPath()
                    : requireNonNull(named.getParent()).toRealPath().resolve(lastPart(named));
            return new Unpacker(source, copy, destination.endsWith("/"), warnings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The path to ask the server for. */
    public String source() {
        return source.toString();
    }

    public void unpack(InputStream archive) {
        try {
            TarArchiveInputStream tar = new TarArchiveInputStream(archive, UTF_8.name());
            long afterLastEntry = 0;
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                unpack(entry, tar);
                afterLastEntry = tar.getBytesRead();
            }
            if (tar.getBytesRead() - afterLastEntry < 2 * TarConstants.DEFAULT_RCDSIZE) {
                throw new IOException("The archive ends early.");
            }
            // Only the end of the call says that the server sent everything.
            archive.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new Failure("The copy is incomplete. " + Failure.of(e).getMessage());
        }
    }

    private void unpack(TarArchiveEntry entry, InputStream data) throws IOException {
        List<String> parts = partsWithinCopy(entry.getName());
        if (parts.isEmpty() && mustBeFolder && !entry.isDirectory()) {
            throw new Failure("There is no folder " + copy + ".");
        }
        Path target = new EntryName(false, parts).placeIn(copy, Unpacker::makeFolder);
        if (entry.isDirectory()) {
            makeFolder(target);
        } else if (entry.isSymbolicLink()) {
            link(entry, target, parts.size() - 1);
        } else if (entry.getLinkFlag() != TarConstants.LF_NORMAL && entry.getLinkFlag() != TarConstants.LF_OLDNORM) {
            warnings.accept("Left out " + entry.getName() + ", which is not an ordinary file.");
        } else if (parts.isEmpty() && isDeviceOrPipe(target)) {
            // A file that shrank as it was read comes again, which cannot undo what a pipe has had.
            if (streamed) {
                throw new IOException("The file shrank while it was being written to " + target + ".");
            }
            streamed = true;
            try (OutputStream out = Files.newOutputStream(target, WRITE)) {
                data.transferTo(out);
            }
        } else {
            write(entry, data, target);
        }
    }

    private List<String> partsWithinCopy(String name) {
        EntryName parsed = EntryName.of(name);
        List<String> parts = parsed.steps();
        List<String> top = EntryName.of(lastPart(source)).steps();
        if (parsed.leadsOut() || Collections.indexOfSubList(parts, top) != 0) {
            throw new Failure("The copy was stopped: the job sent " + Refusal.quote(name)
                    + ", which is outside what was asked for.");
        }
        return parts.subList(top.size(), parts.size());
    }

    private void link(TarArchiveEntry entry, Path target, int depth) throws IOException {
        String leadsTo = entry.getLinkName();
        EntryName link = EntryName.of(leadsTo);
        List<String> parts = link.steps();
        int ups = (int) parts.stream().takeWhile(".."::equals).count();
        // A ".." after a name could climb from wherever another link leads.
        if (link.absolute() || ups > depth || parts.lastIndexOf("..") >= ups) {
            String problem = entry.getName() + " is a link to " + leadsTo + ", outside the copy.";
            if (depth < 0) {
                throw new Failure(problem + " Ask for that path instead.");
            }
            warnings.accept(problem + " It was left out.");
            return;
        }
        requireNoFolder(target);
        Files.deleteIfExists(target);
        Files.createSymbolicLink(target, link.toPath());
    }

    /** The file appears whole or not at all, and replaces a link in its place without following it. */
    private static void write(TarArchiveEntry entry, InputStream data, Path target) throws IOException {
        requireNoFolder(target);
        Path partial = Files.createTempFile(
                requireNonNull(target.getParent()),
                ".tarn",
                ".part",
                PosixFilePermissions.asFileAttribute(Modes.permissions(entry.getMode() | 0600)));
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                data.transferTo(out);
            }
            Files.move(partial, target, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            Files.createDirectory(folder);
        }
    }

    private static void requireNoFolder(Path target) throws IOException {
        if (Files.isDirectory(target, NOFOLLOW_LINKS)) {
            throw new IOException("The folder " + target + " is in the way.");
        }
    }

    private static boolean isDeviceOrPipe(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    private static String lastPart(Path path) {
        return Objects.toString(path.getFileName(), "");
    }
}
