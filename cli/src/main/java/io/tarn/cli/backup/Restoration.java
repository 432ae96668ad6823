package io.tarn.cli.backup;

import io.tarn.agent.host.Disk;
import io.tarn.cli.Failure;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Postgres;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/** Fills an empty home from a backup, wholly or not at all. */
record Restoration(Layout home) {
    /** Gives what the backup says of itself. */
    Manifest from(Path file, Manifest here) throws IOException {
        requireEmpty();
        try (BackupReader backup = new BackupReader(file)) {
            Manifest manifest = backup.manifest();
            manifest.requireFit(here);
            PrivateFiles.folder(home.root());
            // Keeps out 'up' and a second restore, and outlasts a crash.
            Files.createFile(home.restoring());
            try {
                Disk.sync(home.root());
                unpack(backup);
                PrivateFiles.write(home.restoreTime(), here.time() + "\n");
                syncAll();
                Files.delete(home.restoring());
                home.open();
            } catch (IOException | RuntimeException e) {
                entries().forEach(PrivateFiles::delete);
                throw new Failure(Failure.of(e).getMessage().replaceFirst("\\.?$", ".") + " Nothing was restored.");
            }
            return manifest;
        }
    }

    private void requireEmpty() {
        if (Files.exists(home.root()) && !Files.isDirectory(home.root())) {
            throw new Failure(home.root() + " is not a folder: set TARN_HOME to a new or empty one.");
        }
        if (new ProcessTable(home).anyLiving()) {
            throw new Failure("Tarn is running in %s. Run 'tarn down', and set TARN_HOME to a new or empty folder."
                    .formatted(home.root()));
        }
        if (!entries().isEmpty()) {
            throw new Failure(
                    "%s is not empty, and a restore overwrites nothing. Move it aside, or set TARN_HOME to a new folder."
                            .formatted(home.root()));
        }
    }

    private List<Path> entries() {
        return PrivateFiles.list(home.root()).stream()
                .filter(entry -> !Contents.isTheDisksOwn(entry))
                .toList();
    }

    private void unpack(BackupReader backup) throws IOException {
        for (var next = backup.next(); next.isPresent(); next = backup.next()) {
            TarArchiveEntry entry = next.get();
            Path path = home.root().resolve(entry.getName());
            if (entry.isDirectory()) {
                PrivateFiles.folder(path);
            } else {
                Files.createFile(
                        path,
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(
                                (entry.getMode() & 0100) == 0 ? "rw-------" : "rwx------")));
                try (OutputStream content = Files.newOutputStream(path)) {
                    backup.copyTo(content);
                }
                Files.setLastModifiedTime(path, entry.getLastModifiedTime());
            }
            if (path.startsWith(home.data(Postgres.NAME))) {
                Postgres.handOver(path);
            }
        }
    }

    private void syncAll() throws IOException {
        for (Path entry : entries()) {
            try (Stream<Path> tree = Files.walk(entry)) {
                for (Path path : tree.toList()) {
                    Disk.sync(path);
                }
            }
        }
        Disk.sync(home.root());
    }
}
