package io.tarn.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Properties;

/**
 * A backup's first entry.
 *
 * @param architecture PostgreSQL's files fit only the kind of processor that wrote them
 */
record Manifest(Instant time, String architecture) {
    static final String NAME = "tarn-backup";
    private static final String FORMAT = "1";

    static Manifest ofThisMachine(Instant now) {
        return new Manifest(now, System.getProperty("os.arch"));
    }

    byte[] bytes() {
        return "format=%s\ntime=%s\narchitecture=%s\n"
                .formatted(FORMAT, time, architecture)
                .getBytes(UTF_8);
    }

    static Manifest parse(byte[] bytes) throws IOException {
        Properties values = new Properties();
        try {
            values.load(new ByteArrayInputStream(bytes));
            if (!FORMAT.equals(values.getProperty("format"))) {
                throw new Failure("The backup's format is not one that this Tarn reads: use a newer Tarn.");
            }
            return new Manifest(Instant.parse(values.getProperty("time", "")), values.getProperty("architecture", ""));
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw new IOException("its first entry cannot be read", e);
        }
    }

    void requireFit(Manifest here) {
        if (!architecture.equals(here.architecture)) {
            throw new Failure("The backup was taken on %s, and its databases cannot be opened on %s."
                    .formatted(architecture, here.architecture));
        }
        if (here.time.isBefore(time)) {
            throw new Failure(("The backup was taken at %s, and this machine's clock says %s. Set it right:"
                            + " the numbers that follow a restore are made from it.")
                    .formatted(time, here.time));
        }
    }
}
