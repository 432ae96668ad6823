package io.tarn.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.host.Disk;
import io.tarn.cli.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Writes a home as a gzipped tar archive of folders and plain files. Links are followed, as data/ may be on another disk. */
final class BackupWriter extends SimpleFileVisitor<Path> {
    private final Contents contents;
    private final TarArchiveOutputStream tar;

    private BackupWriter(Contents contents, TarArchiveOutputStream tar) {
        this.contents = contents;
        this.tar = tar;
    }

    /** The file gets its name only once it is whole and on the disk, and is for its owner alone. */
    static void write(Contents contents, Manifest manifest, Path file) throws IOException {
        Path draft = Files.createTempFile(file.resolveSibling(""), ".tarn-backup", ".new");
        try {
            GzipParameters quick = new GzipParameters();
            quick.setCompressionLevel(Deflater.BEST_SPEED);
            quick.setBufferSize(1 << 16);
            try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                    new GzipCompressorOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)), quick),
                    UTF_8.name())) {
                tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
                tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
                new BackupWriter(contents, tar).addAll(manifest);
            }
            Disk.sync(draft);
            Files.move(draft, file);
            Disk.sync(file.resolveSibling(""));
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void addAll(Manifest manifest) throws IOException {
        TarArchiveEntry first = new TarArchiveEntry(Manifest.NAME);
        first.setSize(manifest.bytes().length);
        tar.putArchiveEntry(first);
        tar.write(manifest.bytes());
        tar.closeArchiveEntry();
        Files.walkFileTree(contents.home().root(), Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, this);
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
        if (!contents.hasFolder(folder)) {
            return FileVisitResult.SKIP_SUBTREE;
        }
        if (!folder.equals(contents.home().root())) {
            tar.putArchiveEntry(entry(folder, "/", attributes));
            tar.closeArchiveEntry();
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (attributes.isSymbolicLink()) {
            throw new Failure(file + " is a link that leads nowhere, so no backup was written.");
        }
        if (attributes.isRegularFile()) {
            TarArchiveEntry entry = entry(file, "", attributes);
            entry.setSize(attributes.size());
            tar.putArchiveEntry(entry);
            Files.copy(file, tar);
            tar.closeArchiveEntry();
        }
        return FileVisitResult.CONTINUE;
    }

    /** A folder that is left out need not be readable. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (Files.isDirectory(file) && !contents.hasFolder(file)) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }

    private TarArchiveEntry entry(Path path, String suffix, BasicFileAttributes attributes) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(contents.home().root().relativize(path) + suffix);
        entry.setMode((Integer) Files.getAttribute(path, "unix:mode") & 0700);
        entry.setModTime(attributes.lastModifiedTime().toMillis() / 1_000 * 1_000);
        return entry;
    }
}
