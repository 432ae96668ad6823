package io.tarn.system.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Measures the running local installation: see docs/performance.md. It needs only the JDK, so that it can be run as a
 * source file from the checkout's root.
 */
public final class JobBenchmark {
    private static final int CLIENTS = 8;
    private static final int JOBS = Integer.getInteger("jobs", 3_000);
    private static final int ROUNDS = Integer.getInteger("rounds", 6);
    private static final int SINGLE_JOBS = 50;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final String name = "benchmark-" + Long.toString(System.currentTimeMillis(), 36);
    private final String pools;
    private final Path folder = Files.createTempDirectory("tarn-benchmark");
    private String token = "";

    private JobBenchmark() throws IOException, InterruptedException {
        pools = "http://127.0.0.1:"
                + tarn("status", "-o", "json").replaceAll("(?s).*\"gateway\".*?\"port\": (\\d+).*", "$1")
                + "/v1/projects/default/pools";
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("http.maxConnections", Integer.toString(CLIENTS));
        new JobBenchmark().run();
    }

    private void run() throws Exception {
        Process agent = new ProcessBuilder(
                        "./tarn",
                        "agent",
                        "--flavor",
                        "benchmark",
                        "--cpus",
                        "512",
                        "--memory",
                        "1Ti",
                        "--retention",
                        "1m")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("agent.log").toFile())
                .start();
        try {
            await(() -> tarn("flavor", "list").contains("benchmark"));
            tarn("pool", "create", name, "--flavor", "benchmark", "--count", "1");
            await(() -> tarn("pool", "show", name).contains("RUNNING"));
            System.out.println("round  accepted/s  run/s  submit to start: median ms  p95 ms");
            for (int round = 1; round <= ROUNDS; round++) {
                token = tarn("token");
                measure(round);
            }
            tarn("pool", "delete", name, "--force");
            await(() -> !tarn("pool", "list").contains(name));
        } finally {
            agent.destroy();
        }
    }

    private void measure(int round) throws Exception {
        Path marks = folder.resolve("burst-" + round);
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        double began = now();
        for (Future<String> reply :
                clients.invokeAll(Collections.<Callable<String>>nCopies(JOBS, () -> submit(marks)))) {
            reply.get();
        }
        double accepted = now();
        clients.shutdown();
        await(() -> marks(marks).size() >= JOBS);
        await(() -> !call("/jobs?state=QUEUED&state=STARTING&state=RUNNING&pageSize=1", "")
                .contains("\"id\""));
        double finished = now();
        if (marks(marks).size() != JOBS
                || call("/jobs?state=FAILED&pageSize=1", "").contains("\"id\"")) {
            throw new IllegalStateException("Not every job ran exactly once and succeeded");
        }

        List<Double> waits = new ArrayList<>();
        for (int i = 0; i < SINGLE_JOBS; i++) {
            Path mark = folder.resolve("single-" + round + "-" + i);
            double sent = now();
            submit(mark);
            await(() -> !marks(mark).isEmpty());
            waits.add((Double.parseDouble(marks(mark).get(0)) - sent) * 1000);
        }
        Collections.sort(waits);
        System.out.printf(
                "%5d  %10.0f  %5.0f  %26.0f  %6.0f%n",
                round,
                JOBS / (accepted - began),
                JOBS / (finished - began),
                waits.get(SINGLE_JOBS / 2),
                waits.get(SINGLE_JOBS * 95 / 100));
    }

    private String submit(Path marks) throws IOException {
        return call("/jobs", "{\"command\": [\"sh\", \"-c\", \"date +%s.%N >> $0\", \"" + marks + "\"]}");
    }

    private String call(String below, String body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(pools + "/" + name + below).toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + token);
        if (!body.isEmpty()) {
            connection.setRequestProperty("Idempotency-Key", UUID.randomUUID().toString());
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body.getBytes(StandardCharsets.UTF_8));
            }
        }
        try (InputStream in = connection.getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static List<String> marks(Path file) throws IOException {
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    private static double now() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) / 1e6;
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        do {
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException();
            }
        } while (!condition.call());
    }

    private static String tarn(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("./tarn"), Stream.of(arguments)).toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return output;
    }
}
