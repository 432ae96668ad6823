package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.IOUtils;

/** The part of a folder that goes with a job: files, folders and symbolic links that no .gitignore leaves out. */
public final class Folder {
    static final long LIMIT_BYTES = 256L << 20;
    private static final int LARGEST_NAMED = 5;

    private record Entry(String name, Path path, PosixFileAttributes attributes) {
        long size() {
            return attributes.isRegularFile() ? attributes.size() : 0;
        }

        long modifiedSecond() {
            return attributes.lastModifiedTime().to(TimeUnit.SECONDS);
        }
    }

    private final Path root;
    private final Path home;
    private final Consumer<String> warnings;
    private final List<Entry> entries = new ArrayList<>();

    private Folder(Path root, Path home, Consumer<String> warnings) {
        this.root = root;
        this.home = home;
        this.warnings = warnings;
    }

    /**
     * Lists the folder without reading its files, so one that is too large is refused at once.
     *
     * @param home TARN_HOME, of which nothing is ever sent
     */
    public static Folder scan(Path folder, Path home, Consumer<String> warnings) {
        try {
            Path root = folder.toRealPath();
            if (!Files.isDirectory(root)) {
                throw Failure.usage("--upload takes a folder, and " + folder + " is a file.");
            }
            Folder scanned = new Folder(root, Files.exists(home) ? home.toRealPath() : home, warnings);
            if (root.startsWith(scanned.home)) {
                throw Failure.usage("--upload cannot send " + root + ", as TARN_HOME (" + home + ") holds secrets.");
            }
            scanned.add(root, IgnoreRules.around(root));
            scanned.requireWithinLimit();
            return scanned;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Path folder, IgnoreRules outer) throws IOException {
        IgnoreRules rules = outer.entering(folder);
        List<Path> children;
        try (Stream<Path> listed = Files.list(folder)) {
            children = listed.sorted().toList();
        }
        for (Path child : children) {
            if (child.equals(home)) {
                warnings.accept("Left out " + home + ", which is TARN_HOME and holds secrets.");
                continue;
            }
            PosixFileAttributes attributes = Files.readAttributes(child, PosixFileAttributes.class, NOFOLLOW_LINKS);
            if (attributes.isOther() || rules.ignores(child, attributes.isDirectory())) {
                continue;
            }
            String name = root.relativize(child).toString();
            if (!root.resolve(name).equals(child)) {
                throw new Failure("The name of " + child + " is not text in this locale. Rename it, or ignore it.");
            }
            entries.add(new Entry(name, child, attributes));
            if (attributes.isDirectory()) {
                add(child, rules);
            }
        }
    }

    private void requireWithinLimit() {
        if (sizeBytes() > LIMIT_BYTES) {
            String largest = entries.stream()
                    .filter(entry -> entry.size() > 0)
                    .sorted(Comparator.comparingLong(Entry::size).reversed())
                    .limit(LARGEST_NAMED)
                    .map(entry -> entry.name() + " (" + Quantities.describeBytes(entry.size()) + ")")
                    .collect(joining(", "));
            throw new Refusal(
                    Reason.LIMIT_EXCEEDED,
                    root + " holds " + Quantities.describeBytes(sizeBytes()) + ", and the limit for an upload is "
                            + Quantities.describeBytes(LIMIT_BYTES) + ". Its largest files are " + largest
                            + ". List what the job does not need in .gitignore, or use --workdir.");
        }
    }

    long sizeBytes() {
        return entries.stream().mapToLong(Entry::size).sum();
    }

    long fileCount() {
        return entries.stream()
                .filter(entry -> !entry.attributes().isDirectory())
                .count();
    }

    /** Changes when a file is added, removed or written to. */
    String fingerprint() {
        return entries.stream()
                .map(entry -> entry.name() + "/" + entry.size() + "/"
                        + entry.attributes().lastModifiedTime() + "/"
                        + Modes.bits(entry.attributes().permissions()))
                .collect(joining("\n"));
    }

    /** Writes a gzipped tar archive, the same one each time, and closes the stream if it succeeds. */
    void pack(OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(out, 1 << 16), UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
        for (Entry entry : entries) {
            tar.putArchiveEntry(header(entry));
            if (entry.attributes().isRegularFile()) {
                copy(entry, tar);
            }
            tar.closeArchiveEntry();
        }
        tar.close();
    }

    private static TarArchiveEntry header(Entry entry) throws IOException {
        PosixFileAttributes attributes = entry.attributes();
        TarArchiveEntry header;
        if (attributes.isSymbolicLink()) {
            header = new TarArchiveEntry(entry.name(), TarConstants.LF_SYMLINK);
            header.setLinkName(Files.readSymbolicLink(entry.path()).toString());
        } else {
            header = new TarArchiveEntry(entry.name() + (attributes.isDirectory() ? "/" : ""));
        }
        header.setSize(entry.size());
        header.setMode(Modes.bits(attributes.permissions()));
        header.setModTime(FileTime.from(entry.modifiedSecond(), TimeUnit.SECONDS));
        return header;
    }

    /** A file that has grown since the scan, as a log does, is sent as long as it was. */
    private static void copy(Entry entry, OutputStream tar) throws IOException {
        try (InputStream in = Files.newInputStream(entry.path())) {
            if (IOUtils.copyLarge(in, tar, 0, entry.size()) < entry.size()) {
                throw new Failure(entry.path() + " changed while it was being sent. Try again.");
            }
        }
    }
}
