package io.tarn.system.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Measures the running local installation with a pool of one size, and then of ten times that, which it leaves there: see
 * docs/reference/performance.md. It needs only the JDK, so that it can be run as a source file from the checkout's root.
 */
public final class ScaleBenchmark {
    private static final int NODES = Integer.getInteger("nodes", 5_000);
    private static final int PASSES = Integer.getInteger("passes", 3);
    private static final int QUEUED_A_NODE = 20;
    private static final int TASKS_AN_ARRAY = 100;
    private static final int FLOODERS = 8;
    private static final int FLOOD_TASKS = 20_000;
    private static final int QUIET_SECONDS = 10;
    private static final String WHOLE_NODE = """
            "command": ["sleep", "86400"], "timeLimit": "90000s", "resources": {"cpu": "8", "gpu": "8"}""";
    private static final String BRIEF = """
            "command": ["sleep", "0.1"], "timeLimit": "60s\"""";

    private final String name = "scale-" + Long.toString(System.currentTimeMillis(), 36);
    private final Path home =
            Path.of(System.getenv().getOrDefault("TARN_HOME", System.getProperty("user.home") + "/.tarn"));
    private final String gateway =
            "http://127.0.0.1:" + find("\"gateway\" ?: ?(\\d+)", Files.readString(home.resolve("ports.json")));
    private final String pool = "/v1/projects/default/pools/" + name;
    private final String quietPool = "/v1/projects/" + name + "/pools/quiet";
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> arrays = new ArrayList<>();
    private volatile String token = "";

    private ScaleBenchmark() throws IOException {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("http.maxConnections", Integer.toString(FLOODERS + 1));
        ScaleBenchmark benchmark = new ScaleBenchmark();
        try {
            benchmark.run();
        } finally {
            benchmark.threads.shutdownNow();
        }
    }

    private void run() throws Exception {
        grow(0, NODES / 10);
        Map<String, Double> small = measure(NODES / 10);
        grow(NODES / 10, NODES);
        Map<String, Double> large = measure(NODES);
        System.out.printf("%-42s %8d %8d  ratio%n", "nodes", NODES / 10, NODES);
        small.forEach((what, cost) ->
                System.out.printf("%-42s %8.1f %8.1f  %5.2f%n", what, cost, large.get(what), large.get(what) / cost));
        measureTheQuietProject();
    }

    /** Every node gets a job that holds all of its GPUs, and more of the same wait. */
    private void grow(int from, int to) throws Exception {
        long began = System.nanoTime();
        tarn("machine simulate --flavor %s --count %s --cpus 64 --memory 512Gi --gpus 8".formatted(name, to - from));
        System.out.printf("%d machines enrolled in %.0f s%n", to - from, since(began));
        began = System.nanoTime();
        tarn((from == 0 ? "pool create " + name + " --flavor " : "pool resize ") + name + " --count " + to);
        token = tarn("token");
        await(() -> call(pool, "").matches("(?s).*\"available\": ?" + to + "\\b.*"));
        System.out.printf("their seats filled in %.0f s%n", since(began));
        began = System.nanoTime();
        while (arrays.size() * TASKS_AN_ARRAY < to * (1 + QUEUED_A_NODE)) {
            arrays.add(submit(pool, WHOLE_NODE + array(TASKS_AN_ARRAY)));
        }
        await(() -> !call(pool + "/jobs?state=STARTING&pageSize=1", "").contains("\"id\"")
                && call("/v1/conditionCounts?pools=" + name, "").matches("(?s).*\"inUse\": ?" + to + "\\b.*"));
        System.out.printf("%d jobs running and %d queued in %.0f s%n", to, to * QUEUED_A_NODE, since(began));
    }

    private Map<String, Double> measure(int nodes) throws Exception {
        token = tarn("token");
        Map<String, Callable<?>> calls = calls(nodes);
        Map<String, List<Double>> times = new LinkedHashMap<>();
        // Five brief jobs a second come and go, so that nothing is answered from a pool that stands still.
        Crowd trickle = new Crowd(1, Duration.ofMillis(200));
        for (int pass = 0; pass <= PASSES; pass++) {
            for (Map.Entry<String, Callable<?>> each : calls.entrySet()) {
                List<Double> taken = repeat(each.getValue());
                times.computeIfAbsent(each.getKey(), what -> new ArrayList<>()).addAll(pass == 0 ? List.of() : taken);
            }
        }
        trickle.stop();
        Map<String, Double> costs = new LinkedHashMap<>();
        times.forEach((what, taken) -> costs.put(what + ", ms", median(taken)));
        for (String process : List.of("gateway", "pool-service", "node-service", "job-service", "event-service")) {
            costs.put("live heap of " + process + ", MiB", liveHeap(process));
        }
        return costs;
    }

    private Map<String, Callable<?>> calls(int nodes) throws IOException {
        String front = pool + "/jobs/" + arrays.get(nodes / TASKS_AN_ARRAY + 2) + "_1";
        String back = pool + "/jobs/" + arrays.get(arrays.size() - 1) + "_1";
        Map<String, Callable<?>> calls = new LinkedHashMap<>();
        calls.put("100 nodes by name", page(pool + "/nodes?", "seat"));
        calls.put("100 nodes by condition", page(pool + "/nodes?condition=IN_USE", "seat"));
        calls.put("100 nodes by free CPU", page(pool + "/nodes?orderBy=cpu%20desc", "seat"));
        calls.put(
                "the condition counts",
                () -> find("\"inUse\": ?(" + nodes + ")", call("/v1/conditionCounts?pools=" + name, "")));
        calls.put("100 jobs", page(fromNowBack(pool + "/jobs?"), "queuePosition"));
        calls.put("100 running jobs", page(fromNowBack(pool + "/jobs?state=RUNNING"), "startTime"));
        calls.put("100 queued or running jobs", page(fromNowBack(pool + "/jobs?state=RUNNING&state=QUEUED"), "id"));
        calls.put("100 arrays, folded", page(fromNowBack(pool + "/jobs?foldArrays=true"), "total"));
        calls.put("a position at the front", () -> find("\"queuePosition\": ?(\\d{3})\\b", call(front, "")));
        calls.put("a position at the back", () -> find("\"queuePosition\": ?(\\d{4,})", call(back, "")));
        calls.put("a submission that waits", () -> submit(pool, WHOLE_NODE));
        return calls;
    }

    /** So that the page does not fill with what is submitted meanwhile. */
    private String fromNowBack(String listing) throws IOException {
        return listing + "&pageToken=" + find("\"nextPageToken\": ?\"([^\"]+)\"", call(listing + "&pageSize=1", ""));
    }

    private Callable<?> page(String listing, String field) {
        Pattern item = Pattern.compile("\"" + field + "\"");
        return () -> {
            long items =
                    item.matcher(call(listing + "&pageSize=100", "")).results().count();
            if (items != 100) {
                throw new IllegalStateException(listing + " gave " + items + " with " + field);
            }
            return items;
        };
    }

    private static List<Double> repeat(Callable<?> call) throws Exception {
        List<Double> times = new ArrayList<>();
        long began = System.nanoTime();
        while (since(began) < 1 || times.size() < 5) {
            long sent = System.nanoTime();
            call.call();
            times.add(since(sent) * 1_000);
        }
        return times;
    }

    private void measureTheQuietProject() throws Exception {
        tarn("project create " + name);
        tarn("machine simulate --flavor %s --count 1 --cpus 64 --memory 512Gi --gpus 8".formatted(name));
        tarn("pool create quiet --project %s --flavor %s --count 1".formatted(name, name));
        token = tarn("token");
        await(() -> call(quietPool, "").matches("(?s).*\"available\": ?1\\b.*"));
        System.out.println("a quiet project's submit to start, ms:       median  greatest  jobs");
        startQuietJobs("alone");
        Crowd flood = new Crowd(FLOODERS, Duration.ZERO);
        startQuietJobs("while " + FLOODERS + " clients submit brief jobs");
        System.out.printf("(which submitted %d a second)%n", flood.stop() / QUIET_SECONDS);
        String array = submit(pool, BRIEF + array(FLOOD_TASKS));
        startQuietJobs("while " + FLOOD_TASKS + " brief tasks start at once");
        System.out.println("(of which " + find("\"succeeded\": ?(\\d+)", call(pool + "/jobs/" + array, ""))
                + " had ended by then)");
    }

    private void startQuietJobs(String when) throws Exception {
        List<Double> waits = new ArrayList<>();
        long began = System.nanoTime();
        while (since(began) < QUIET_SECONDS) {
            Instant sent = Instant.now();
            String job = quietPool + "/jobs/" + submit(quietPool, BRIEF);
            await(() -> call(job, "").contains("\"startTime\""));
            Instant started = Instant.parse(find("\"startTime\": ?\"([^\"]+)\"", call(job, "")));
            waits.add(Duration.between(sent, started).toNanos() / 1e6);
        }
        System.out.printf("%-42s %8.0f  %8.0f  %4d%n", when, median(waits), Collections.max(waits), waits.size());
    }

    /** Clients that submit brief jobs to the large pool. */
    private final class Crowd {
        private final AtomicBoolean stopped = new AtomicBoolean();
        private final List<Future<Integer>> clients = new ArrayList<>();

        Crowd(int size, Duration pause) {
            for (int client = 0; client < size; client++) {
                clients.add(threads.submit(() -> {
                    int submitted = 0;
                    while (!stopped.get()) {
                        submit(pool, BRIEF);
                        submitted++;
                        Thread.sleep(pause.toMillis());
                    }
                    return submitted;
                }));
            }
        }

        /** Returns how many they submitted. */
        int stop() throws Exception {
            stopped.set(true);
            int submitted = 0;
            for (Future<Integer> client : clients) {
                submitted += client.get();
            }
            return submitted;
        }
    }

    private double liveHeap(String process) throws IOException, InterruptedException {
        String pid = find("\"pid\" ?: ?(\\d+)", Files.readString(home.resolve("run/" + process + ".process")));
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        return Long.parseLong(find("(?m)^Total +\\d+ +(\\d+)", execute(List.of(jcmd, pid, "GC.class_histogram"))))
                / 1024.0
                / 1024;
    }

    private static String array(int tasks) {
        return ", \"array\": {\"indexes\": \"1-" + tasks + "\"}";
    }

    private String submit(String to, String fields) throws IOException {
        return find("\"id\": ?\"([^\"]+)\"", call(to + "/jobs", "{" + fields + "}"));
    }

    private String call(String path, String body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(gateway + path).toURL().openConnection();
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

    private static String find(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.find()) {
            throw new IllegalStateException("No " + pattern + " in " + text);
        }
        return matcher.group(1);
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private static double since(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            if (since(began) > Duration.ofMinutes(4).toSeconds()) {
                throw new TimeoutException();
            }
            Thread.sleep(250);
        }
    }

    private static String tarn(String line) throws IOException, InterruptedException {
        return execute(
                Stream.concat(Stream.of("./tarn"), Stream.of(line.split(" "))).toList());
    }

    private static String execute(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return output;
    }
}
