package io.tarn.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.tarn.agent.host.Disk;
import io.tarn.agent.users.UnixUser;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks one upload into a new folder that no job can reach yet. It writes through no link. */
final class Unpacker {
    static final Limits LIMITS = new Limits(4L << 30, 250_000);

    /** Long names and other headers are read into memory. */
    private static final int MOST_HEADER_BYTES = 1 << 20;

    private static final int BUFFER_BYTES = 1 << 16;

    private final Path folder;
    private final @Nullable UnixUser owner;
    private final Limits limits;
    private long bytes;
    private int files;
    private long readAllowance;

    record Limits(long bytes, int files) {}

    Unpacker(Path folder, @Nullable UnixUser owner, Limits limits) {
        this.folder = folder;
        this.owner = owner;
        this.limits = limits;
    }

    /** Stops when its thread is interrupted. */
    void unpack(InputStream gzipped) throws IOException {
        Files.createDirectory(folder);
        try (TarArchiveInputStream archive = new TarArchiveInputStream(new Inflation(gzipped), UTF_8.name())) {
            for (TarArchiveEntry entry = next(archive); entry != null; entry = next(archive)) {
                if (entry.getRealSize() > limits.bytes() - bytes) {
                    throw new IOException("it holds more than " + Quantities.formatBytes(limits.bytes()));
                }
                bytes += entry.getRealSize();
                readAllowance += entry.getSize();
                write(entry, archive);
            }
        } catch (EOFException e) {
            throw new IOException("it is cut short", e);
        }
    }

    private @Nullable TarArchiveEntry next(TarArchiveInputStream archive) throws IOException {
        readAllowance = MOST_HEADER_BYTES;
        return archive.getNextEntry();
    }

    private void write(TarArchiveEntry entry, InputStream contents) throws IOException {
        Path path = place(entry.getName());
        if (entry.isDirectory()) {
            makeFolder(path, entry.getName());
            // Its owner must be able to fill it, and later to delete it.
            Disk.setMode(path, (entry.getMode() & 0777) | Disk.PRIVATE);
            return;
        }
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            throw refused(entry.getName(), "is both a folder and a file");
        }
        Files.deleteIfExists(path);
        if (entry.isSymbolicLink()) {
            Files.createSymbolicLink(path, EntryName.of(entry.getLinkName()).toPath());
        } else if (entry.isLink()) {
            Path original = place(entry.getLinkName());
            if (!Files.isRegularFile(original, NOFOLLOW_LINKS)) {
                throw refused(entry.getName(), "is a hard link to no file of the upload");
            }
            Files.createLink(path, original);
        } else if (entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
            throw refused(entry.getName(), "is not a file, a folder or a link");
        } else {
            Files.copy(contents, path);
            Files.setLastModifiedTime(path, entry.getLastModifiedTime());
            Disk.setMode(path, entry.getMode() & 0777);
        }
        made(path);
    }

    /** Where a name goes, once every step to it is a real folder. */
    private Path place(String name) throws IOException {
        EntryName parsed = EntryName.of(name);
        if (parsed.leadsOut()) {
            throw refused(name, "leads out of the job's folder");
        }
        return parsed.placeIn(folder, step -> makeFolder(step, name));
    }

    private void makeFolder(Path path, String name) throws IOException {
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (Files.exists(path, NOFOLLOW_LINKS)) {
                throw refused(name, "leads through a link or a file");
            }
            Disk.setMode(Files.createDirectory(path), Disk.READABLE);
            made(path);
        }
    }

    private void made(Path path) throws IOException {
        if (++files > limits.files()) {
            throw new IOException("it holds more than " + limits.files() + " files");
        }
        if (owner != null) {
            owner.own(path);
        }
    }

    private static IOException refused(String name, String why) {
        return new IOException(Refusal.quote(name) + " " + why);
    }

    /** Inflates no more than the entry in hand accounts for. */
    private final class Inflation extends GZIPInputStream {
        Inflation(InputStream gzipped) throws IOException {
            super(gzipped, BUFFER_BYTES);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (Thread.currentThread().isInterrupted()) {
                throw new IOException("the run was stopped");
            }
            int count = super.read(buffer, offset, length);
            readAllowance -= Math.max(count, 0);
            if (readAllowance < 0) {
                throw new IOException("one of its headers is too long");
            }
            return count;
        }
    }
}
