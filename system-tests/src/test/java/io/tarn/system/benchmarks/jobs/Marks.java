package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;

/** The file to which each job appends its number and the time at which it started. */
record Marks(Path file, int jobs) {
    static Marks create(Path folder, int jobs) throws IOException {
        Path file = Files.createTempFile(folder, "marks-", "");
        return new Marks(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-")), jobs);
    }

    /** Seconds, on the clock that the jobs read. */
    static double now() {
        Instant now = Instant.now();
        return now.getEpochSecond() + now.getNano() / 1e9;
    }

    /** Needs no escaping in JSON. */
    String script(int job) {
        return "date '+" + job + " %s.%N' >> " + file;
    }

    boolean areAllThere() throws IOException {
        return Files.readAllLines(file).size() >= jobs;
    }

    /** Each job's start, by its number. Fails unless every job ran exactly once. */
    double[] starts() throws IOException {
        double[] starts = new double[jobs];
        int[] runs = new int[jobs];
        for (String line : Files.readAllLines(file)) {
            int job = Integer.parseInt(line.substring(0, line.indexOf(' ')));
            starts[job] = Double.parseDouble(line.substring(line.indexOf(' ') + 1));
            runs[job]++;
        }
        for (int job = 0; job < jobs; job++) {
            if (runs[job] != 1) {
                throw new BenchmarkFailure("Job %d ran %d times: see %s.".formatted(job, runs[job], file));
            }
        }
        return starts;
    }
}
