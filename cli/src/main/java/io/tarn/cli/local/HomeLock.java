package io.tarn.cli.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.cli.Shell;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** Makes {@code up}, {@code down} and {@code backup} take turns on a home. */
public final class HomeLock {
    private HomeLock() {}

    public interface Work {
        void run() throws InterruptedException;
    }

    public static void holding(Layout home, Shell shell, Work work) throws IOException, InterruptedException {
        home.open();
        try (FileChannel lock = FileChannel.open(PrivateFiles.folder(home.run()).resolve("lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                shell.tell("Waiting for another 'tarn up' or 'tarn down' in " + home.root() + ".");
                lock.lock();
            }
            work.run();
        }
    }
}
