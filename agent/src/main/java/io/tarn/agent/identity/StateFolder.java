package io.tarn.agent.identity;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.agent.FolderInUseException;
import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** A private folder that one process has to itself, until it closes it or ends. */
public final class StateFolder implements AutoCloseable {
    private static final int ATTEMPTS = 5;
    private static final long PAUSE_MILLIS = 40;

    /** Closing any channel to a file drops the whole process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path path;
    private final FileChannel lock;

    private StateFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Makes the folder if need be. Waits a moment, in case the holder is only {@link #isLocked} looking. */
    public static StateFolder lock(Path folder) throws IOException, InterruptedException {
        Path path = Disk.createFolders(folder, Disk.PRIVATE).toRealPath();
        Disk.setMode(path, Disk.PRIVATE);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<StateFolder> locked = tryLock(path);
            if (locked.isPresent()) {
                return locked.get();
            }
            Thread.sleep(PAUSE_MILLIS);
        }
        throw new FolderInUseException(folder);
    }

    public static boolean isLocked(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        Optional<StateFolder> locked = tryLock(folder.toRealPath());
        if (locked.isPresent()) {
            locked.get().close();
        }
        return locked.isEmpty();
    }

    /** Absolute, with links resolved. */
    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(path);
            lock.close();
        }
    }

    private static Optional<StateFolder> tryLock(Path path) throws IOException {
        synchronized (HELD) {
            if (HELD.contains(path)) {
                return Optional.empty();
            }
            FileChannel lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                return Optional.empty();
            }
            HELD.add(path);
            return Optional.of(new StateFolder(path, lock));
        }
    }
}
