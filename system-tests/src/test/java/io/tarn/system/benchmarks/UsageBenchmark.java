package io.tarn.system.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Measures readings and their history in the running local installation, which it leaves full of made-up history: see
 * docs/reference/performance.md. It needs only the JDK and PostgreSQL's driver, so that it can be run as a source file.
 */
public final class UsageBenchmark {
    private static final int MACHINES = Integer.getInteger("machines", 1_000);
    private static final int JOBS = Integer.getInteger("jobs", 2 * MACHINES);
    private static final int SECONDS = Integer.getInteger("seconds", 600);
    /** How many subjects' rows are copied into each minute of the made-up days. */
    private static final int SUBJECTS = Integer.getInteger("subjects", 50);

    private static final int ROUND = 30;
    private static final long HOUR = 3_600;
    private static final long DAY = 24 * HOUR;

    private final String name = "usage-" + Long.toString(System.currentTimeMillis(), 36);
    private final Path home =
            Path.of(System.getenv().getOrDefault("TARN_HOME", System.getProperty("user.home") + "/.tarn"));
    private final String ports = Files.readString(home.resolve("ports.json"));
    private final String pool = "/v1/projects/default/pools/" + name;
    private final Connection database = DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:" + port("postgres") + "/tarn_event_service",
            "tarn_event_service",
            Files.readString(home.resolve("secrets/event-service-database-password"))
                    .strip());
    private String token = "";

    private UsageBenchmark() throws IOException, SQLException {}

    public static void main(String[] arguments) throws Exception {
        UsageBenchmark benchmark = new UsageBenchmark();
        benchmark.makeThePool();
        benchmark.watchTheIntake();
        benchmark.measureTheHistory();
    }

    private void makeThePool() throws Exception {
        tarn("machine simulate --flavor %s --count %s --cpus 64 --memory 512Gi --gpus 8".formatted(name, MACHINES));
        tarn("pool create %s --flavor %s --count %s".formatted(name, name, MACHINES));
        token = tarn("token");
        await(() -> get("gateway", pool).matches("(?s).*\"available\": ?" + MACHINES + "\\b.*"));
        tarn("job submit --pool %s --array 1-%s --cpus 8 --gpus %s -- sleep 86400"
                .formatted(name, JOBS, Math.min(8, 8 * MACHINES / JOBS)));
        await(() -> !get("gateway", pool + "/jobs?state=QUEUED&state=STARTING&pageSize=1")
                .contains("\"id\""));
    }

    private void watchTheIntake() throws Exception {
        System.out.println("second  readings/s  dropped  lag: median s  greatest s  roll-ups behind s");
        for (int round = 1; round <= SECONDS / ROUND; round++) {
            token = round % 6 == 0 ? tarn("token") : token;
            String metrics = get("event-service", "/q/metrics");
            double taken = sum(metrics, "tarn_usage_taken_total");
            long began = System.nanoTime();
            List<Double> lags = new ArrayList<>();
            double behind = 0;
            while (since(began) < ROUND) {
                Thread.sleep(1_000);
                metrics = get("event-service", "/q/metrics");
                lags.add(sum(metrics, "tarn_usage_lag_seconds"));
                behind = Math.max(behind, sum(metrics, "tarn_usage_roll_up_lag_seconds"));
            }
            System.out.printf(
                    "%6d  %10.1f  %7.0f  %13.2f  %10.2f  %17.0f%n",
                    round * ROUND,
                    (sum(metrics, "tarn_usage_taken_total") - taken) / since(began),
                    sum(metrics, "tarn_usage_dropped_total")
                            + sum(get("node-service", "/q/metrics"), "tarn_readings_dropped_total"),
                    median(lags),
                    Collections.max(lags),
                    behind);
        }
    }

    private void measureTheHistory() throws Exception {
        token = tarn("token");
        String id = find("\"id\": ?\"([0-9a-f-]{36})\"", get("gateway", pool));
        String itsRows = " from usage_detail where project = 'default' and pool_id = '" + id + "'";
        long first = number("select min(time)" + itsRows);
        execute("create temporary table minute as select *" + itsRows + " and time = (select max(time)" + itsRows
                + ")");
        execute("create temporary table few as select * from minute order by subject <> '', md5(subject) limit "
                + SUBJECTS);
        for (String kind : List.of("n", "j")) {
            execute("create temporary table sized (like usage_detail including all)");
            execute("insert into sized select * from minute where subject like '" + kind + "%'");
            System.out.printf(
                    "bytes a day at 15 s, with the index, for each %s: %d%n",
                    kind.equals("n") ? "machine" : "job",
                    number(
                            "select 1440 * (pg_relation_size('sized') + pg_indexes_size('sized')) / count(*) from sized"));
            execute("drop table sized");
        }

        long dayAgo = (first - DAY) / HOUR * HOUR;
        copy("few", dayAgo, first);
        chart(first, 10);
        double oneDay = chart(first, 10);
        System.out.printf(
                "%d rows: a day's chart %.1f ms; up to now %.1f ms%n",
                number("select count(*)" + itsRows), oneDay, chart(Instant.now().getEpochSecond(), 10));
        long tenTimes = 10 * number("select count(*)" + itsRows);
        long oldest = (dayAgo - tenTimes * 9 / 10 / SUBJECTS * 60) / HOUR * HOUR - HOUR;
        copy("few", oldest, dayAgo);
        double tenDays = chart(first, 10);
        System.out.printf(
                "%d rows: a day's chart %.1f ms; up to now %.1f ms%n",
                number("select count(*)" + itsRows),
                tenDays,
                chart(Instant.now().getEpochSecond(), 10));
        if (number("select count(*)" + itsRows) < tenTimes) {
            throw new IllegalStateException("The history was dropped: start Tarn with TARN_USAGE_DETAIL_RETENTION=30d");
        }
        System.out.printf("ten times the history costs %.2f times as much%n", tenDays / oneDay);

        copy("minute", oldest - HOUR, oldest);
        execute("insert into usage_due values ('default', 1, " + (oldest - HOUR) + ", "
                + Instant.now().getEpochSecond() + ")");
        long began = System.nanoTime();
        await(() -> number("select count(*) from usage_due where tier = 1 and time = " + (oldest - HOUR)) == 0);
        System.out.printf(
                "an hour of the whole pool is rolled up after %.0f s; the lag is then %.2f s%n",
                since(began), sum(get("event-service", "/q/metrics"), "tarn_usage_lag_seconds"));
    }

    /** Writes a minute's rows into each minute of a range, in the order in which time would. */
    private void copy(String rows, long start, long end) throws SQLException {
        for (long hour = start; hour < end; hour += HOUR) {
            execute("create table if not exists usage_detail_%s partition of usage_detail for values from (%s) to (%s)"
                    .formatted(hour, hour, hour + HOUR));
            execute(
                    "insert into usage_detail select t, project, pool_id, subject, block from generate_series(%s, %s, 60) t, %s order by t"
                            .formatted(hour, Math.min(end, hour + HOUR) - 1, rows));
        }
    }

    /** The median milliseconds, through the gateway, for the pool's accelerator utilisation over a day by the minute. */
    private double chart(long end, int seconds) throws IOException {
        String query = pool + "/usage?metric=ACCELERATOR_UTILIZATION_PERCENT&period=60s&startTime="
                + Instant.ofEpochSecond(end - DAY) + "&endTime=" + Instant.ofEpochSecond(end);
        List<Double> times = new ArrayList<>();
        long began = System.nanoTime();
        while (since(began) < seconds) {
            long sent = System.nanoTime();
            String reply = get("gateway", query);
            times.add(since(sent) * 1_000);
            if (Pattern.compile("\"time\"").matcher(reply).results().count() < 1_438) {
                throw new IllegalStateException(
                        "The chart has gaps: " + reply.substring(0, Math.min(500, reply.length())));
            }
        }
        return median(times);
    }

    private String get(String process, String path) throws IOException {
        URLConnection connection =
                URI.create("http://127.0.0.1:" + port(process) + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + token);
        try (InputStream in = connection.getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private String port(String process) {
        return find("\"" + process + "\" ?: ?(\\d+)", ports);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    private long number(String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getLong(1);
        }
    }

    private static String find(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.find()) {
            throw new IllegalStateException("No " + pattern + " in " + text);
        }
        return matcher.group(1);
    }

    private static double sum(String metrics, String metric) {
        return metrics.lines()
                .filter(line -> line.startsWith(metric))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException("There is no metric " + metric));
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
            if (since(began) > Duration.ofMinutes(5).toSeconds()) {
                throw new TimeoutException();
            }
            Thread.sleep(500);
        }
    }

    private static String tarn(String line) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("./tarn"), Stream.of(line.split(" ")))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return output;
    }
}
