package io.tarn.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.Failure;
import io.tarn.contracts.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Reads a backup's entries in turn. Whatever is wrong with the file itself is a {@link Failure} that says so. */
final class BackupReader implements AutoCloseable {
    private static final int LARGEST_MANIFEST = 4_096;

    private final Path file;
    private final InputStream plain;
    private final TarArchiveInputStream tar;
    private final byte[] buffer = new byte[1 << 16];

    BackupReader(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Failure(file + " is a folder, and not a file that 'tarn backup' wrote.");
        }
        this.file = file;
        InputStream packed = Files.newInputStream(file);
        try {
            plain = new GZIPInputStream(packed, 1 << 16);
        } catch (IOException e) {
            packed.close();
            throw notABackup(file);
        }
        tar = new TarArchiveInputStream(plain, UTF_8.name());
    }

    /** Call it first. */
    Manifest manifest() {
        try {
            TarArchiveEntry first = tar.getNextEntry();
            if (first == null || !first.getName().equals(Manifest.NAME)) {
                throw notABackup(file);
            }
            return Manifest.parse(tar.readNBytes(LARGEST_MANIFEST));
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    /** Empty once the whole file has been read, and has matched its checksum. */
    Optional<TarArchiveEntry> next() {
        try {
            TarArchiveEntry entry = tar.getNextEntry();
            if (entry == null) {
                plain.transferTo(OutputStream.nullOutputStream());
            } else if (!isPlain(entry)) {
                throw new IOException("it holds " + Refusal.quote(entry.getName()) + ", which no backup does");
            }
            return Optional.ofNullable(entry);
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    private static boolean isPlain(TarArchiveEntry entry) {
        Path name = Path.of(entry.getName());
        return entry.isCheckSumOK()
                && (entry.isDirectory() || entry.getLinkFlag() == TarConstants.LF_NORMAL)
                && !entry.getName().isEmpty()
                && !name.isAbsolute()
                && name.normalize().equals(name)
                && !name.startsWith("..");
    }

    /** Copies the present entry. An {@link IOException} is the target's. */
    void copyTo(OutputStream target) throws IOException {
        for (int count = read(); count >= 0; count = read()) {
            target.write(buffer, 0, count);
        }
    }

    private int read() {
        try {
            return tar.read(buffer);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static Failure notABackup(Path file) {
        return new Failure(file + " is not a file that 'tarn backup' wrote.");
    }

    private Failure damaged(Exception cause) {
        return new Failure(
                file + (cause instanceof EOFException ? " is cut short." : " is damaged: " + cause.getMessage() + "."));
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
