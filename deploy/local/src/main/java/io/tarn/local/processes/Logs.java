package io.tarn.local.processes;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Rotates by copying and truncating, since each process holds its own log open for appending. */
record Logs(Path folder, long limitBytes, int generations) {

    void rotate() throws IOException {
        for (Path log : PrivateFiles.list(folder)) {
            if (log.toString().endsWith(".log") && Files.size(log) > limitBytes) {
                rotate(log);
            }
        }
    }

    private void rotate(Path log) throws IOException {
        for (int generation = generations - 1; generation > 0; generation--) {
            if (Files.exists(older(log, generation))) {
                Files.move(older(log, generation), older(log, generation + 1), REPLACE_EXISTING);
            }
        }
        Files.copy(log, older(log, 1), REPLACE_EXISTING);
        try (FileChannel file = FileChannel.open(log, WRITE)) {
            file.truncate(0);
        }
    }

    private static Path older(Path log, int generation) {
        return Path.of(log + "." + generation);
    }
}
