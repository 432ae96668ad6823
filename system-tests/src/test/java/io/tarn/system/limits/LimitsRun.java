package io.tarn.system.limits;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.servers.Postgres;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Tries each limit at its default, and just past it, with the heaps as shipped. It takes minutes, so
 * it runs only by name: see docs/reference/performance.md. It prints how long each call took.
 */
@Isolated
@ExtendWith(SharedInstallation.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LimitsRun {
    private static final int MIB = 1 << 20;
    private static final String OVER = "400 LIMIT_EXCEEDED";
    private static final List<String> TRUE = List.of("true");

    private static Installation tarn;
    private Map<String, Long> pids;

    @BeforeAll
    static void use(Installation installation) {
        tarn = installation;
    }

    @BeforeEach
    void noteTheProcesses() {
        pids = pids();
    }

    /** A process that runs out of heap exits. */
    @AfterEach
    void noProcessHasRestarted() {
        assertThat(pids()).isEqualTo(pids);
    }

    @Test
    void aRequest() {
        String job = "{\"command\": [\"true\"]}";
        String full = job + " ".repeat(4 * MIB - job.length());
        String path = tarn.local().path() + "/jobs";

        taken("a request of 4 MiB", caller -> RawHttp.post(caller, path, BodyPublishers.ofString(full)));
        refused(
                OVER,
                4 * MIB,
                "a request",
                () -> RawHttp.post(tarn.admin(), path, BodyPublishers.ofString(full + " ")));
    }

    @Test
    void aScript() {
        PoolClient local = tarn.local();
        String script = "#".repeat(MIB - "\necho end".length()) + "\necho end";

        String job = submitted("a script of 1 MiB", local, Map.of("script", script));
        local.await(job, "SUCCEEDED");
        assertThat(local.log(job)).isEqualTo("end\n");
        refused(OVER, MIB, "a script", () -> local.post("/jobs", Map.of("script", script + "\n")));
    }

    @Test
    void anUploadedFolder() throws IOException {
        Path archive = archiveOf(255 * MIB, 256 * MIB);
        var body = BodyPublishers.ofFile(archive);
        String path = "/v1/projects/default/uploads";

        JsonNode upload = taken("an upload of 256 MiB", caller -> RawHttp.post(caller, path, body));
        assertThat(upload.path("sizeBytes").asInt()).isEqualTo(256 * MIB);
        PoolClient local = tarn.local();
        String job = local.submit(Map.of("upload", upload.path("id").asText(), "command", List.of("wc", "-c", "data")));
        local.await(job, "SUCCEEDED");
        assertThat(local.log(job)).isEqualTo(255 * MIB + " data\n");

        Files.write(archive, new byte[1], StandardOpenOption.APPEND);
        var larger = BodyPublishers.ofFile(archive);
        refused(OVER, 256 * MIB, "an uploaded folder", () -> RawHttp.post(tarn.admin(), path, larger));
    }

    @Test
    void aStoredLog() {
        String whole = logOfAJobThatWrites(16 * MIB);
        assertThat(whole.length()).isEqualTo(16 * MIB);
        assertThat(whole.contains("left out")).isFalse();

        String cut = logOfAJobThatWrites(17 * MIB);
        String end = "y\n".repeat(4 * MIB);
        assertThat(cut.startsWith(end) && cut.endsWith(end))
                .as("its first and last 8 MiB are kept")
                .isTrue();
        String middle = cut.substring(8 * MIB, cut.length() - 8 * MIB)
                .replace("y\n", "")
                .strip();
        assertThat(middle).matches("\\[\\d+ bytes left out]");
        System.out.println("a log of 17 MiB: " + middle);
    }

    /** Its seats wait for machines. */
    @Test
    void aPoolsNodesAPageAndABatch() {
        String flavor = tarn.simulatedFlavor(1);
        PoolClient pool = new PoolClient(tarn.admin(), "default", "widest");
        taken(
                "a pool of 5,000 seats",
                caller -> caller.post(
                        "/v1/projects/default/pools", Map.of("name", pool.name(), "resources", seats(flavor, 5_000))));
        refused(OVER, 5_000, "nodes a pool", () -> pool.post(":resize", Map.of("resources", seats(flavor, 5_001))));

        JsonNode page = taken("a page of 1,000", caller -> pool.get("/seats?pageSize=1000"));
        List<String> seats = new ArrayList<>(Rest.texts(page.path("seats"), "id"));
        assertThat(seats).hasSize(1_000);
        refused(OVER, 1_000, "items a page", () -> pool.get("/seats?pageSize=1001"));

        taken("a batch of 1,000", caller -> caller.post(pool.path() + "/nodes:lock", Map.of("nodes", seats)));
        seats.add(pool.get("/seats?pageToken=" + page.path("nextPageToken").asText())
                .ok()
                .at("/seats/0/id")
                .asText());
        refused(OVER, 1_000, "nodes a batch", () -> pool.post("/nodes:lock", Map.of("nodes", seats)));
    }

    @Test
    @Order(1)
    void theRequestRate() throws IOException {
        Rest caller =
                tarn.admin().as(Account.in(tarn.admin(), "default", "viewer").token());
        assertThat(RawHttp.flood(caller, "/v1/identity", 5_000)).isEqualTo(Map.of(200, 5_000));

        long began = System.nanoTime();
        Map<Integer, Integer> statuses = RawHttp.flood(caller, "/v1/identity", 60_000);
        long millis = Duration.ofNanos(System.nanoTime() - began).toMillis();
        System.out.println("60,000 requests in " + millis + " ms: " + statuses);
        assertThat(statuses)
                .as("A host that cannot pass the rate does not get 429")
                .containsOnlyKeys(200, 429);
        assertThat(statuses.get(200)).isLessThanOrEqualTo(5_000 * ((int) millis / 1_000 + 2));
        eventually(() -> assertThat(caller.get("/v1/identity").status()).isEqualTo(200));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anArraysTasksAndAPoolsQueue() {
        PoolClient pool = tarn.simulatedPool("default", 1, 1);
        String blocker = pool.submit(Map.of("command", List.of("sleep", "3600"), "exclusive", true));
        pool.await(blocker, "RUNNING");
        refused(OVER, 100_000, "tasks an array", () -> pool.post("/jobs", array(100_001)));

        String last = "";
        for (int count = 1; count <= 10; count++) {
            last = submitted("array " + count + " of 100,000 tasks", pool, array(100_000)) + "_100000";
        }
        checkFull(pool, last);

        // As a million submissions would take over an hour.
        tarn.without("job-service", LimitsRun::makeEachTaskAJob);
        pids = pids();
        checkFull(pool, last);
        pool.cancel(last);
        submitted("the millionth job", pool, Map.of("command", TRUE));
    }

    private static void checkFull(PoolClient pool, String last) {
        JsonNode job = taken("the last job's position", caller -> pool.get("/jobs/" + last));
        assertThat(job.path("queuePosition").asInt()).isEqualTo(1_000_000);
        JsonNode page = taken("a page of 1,000 queued jobs", caller -> pool.get("/jobs?state=QUEUED&pageSize=1000"));
        assertThat(page.path("jobs").size()).isEqualTo(1_000);
        refused("409 QUEUE_FULL", 1_000_000, "queued jobs a pool", () -> pool.post("/jobs", Map.of("command", TRUE)));

        String pid = pids().get("job-service").toString();
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        System.out.println("job-service's live objects and bytes: "
                + tarn.shell("\"$1\" $2 GC.class_histogram | tail -1", jcmd, pid));
    }

    private static void makeEachTaskAJob() {
        Layout home = new Layout(tarn.home);
        try (Connection database = Postgres.administrator(home, Ports.read(home))
                        .sibling("tarn_job_service", home.secret("job-service-database-password"))
                        .connect();
                Statement sql = database.createStatement()) {
            sql.execute("""
                    insert into job_request (job_id, request) select id, request from job join job_request on job_id = array_id;
                    update job set array_id = null, array_index = 0 where array_id is not null;
                    analyze job""");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static String submitted(String what, PoolClient pool, Map<String, ?> job) {
        return taken(what, caller -> caller.post(pool.path() + "/jobs", job))
                .path("id")
                .asText();
    }

    /** As a client should, it repeats a call that gets 503, with the same key. */
    private static JsonNode taken(String what, Function<Rest, Rest.Reply> call) {
        Rest caller = tarn.admin().with("Idempotency-Key", UUID.randomUUID().toString());
        return timed(
                        what,
                        () -> Awaitility.await()
                                .atMost(Duration.ofMinutes(3))
                                .pollInSameThread()
                                .pollDelay(Duration.ZERO)
                                .until(() -> call.apply(caller), reply -> reply.status() != 503))
                .ok();
    }

    private static void refused(String refusal, long limit, String name, Supplier<Rest.Reply> call) {
        Rest.Reply reply = timed("refusal: " + name, call);
        assertThat(reply.refusal()).as(reply.text()).isEqualTo(refusal);
        assertThat(Rest.parse(reply.text()).path("detail").asText()).contains(Long.toString(limit), name);
    }

    private static Rest.Reply timed(String what, Supplier<Rest.Reply> call) {
        long began = System.nanoTime();
        Rest.Reply reply = call.get();
        System.out.println(
                what + ": " + Duration.ofNanos(System.nanoTime() - began).toMillis() + " ms");
        return reply;
    }

    private static String logOfAJobThatWrites(int bytes) {
        PoolClient local = tarn.local();
        String job = local.submit("sh", "-c", "yes | head -c " + bytes);
        local.await(job, "SUCCEEDED");
        return local.log(job);
    }

    /** Not compressed, and filled up with zeros, which may follow a gzip stream. */
    private static Path archiveOf(int fileBytes, int archiveBytes) throws IOException {
        tarn.shell("truncate -s $1 data && tar cf data.tar data", Integer.toString(fileBytes));
        Path archive = tarn.folder.resolve("data.tar.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(archive), MIB) {
            {
                def.setLevel(Deflater.NO_COMPRESSION);
            }
        }) {
            Files.copy(tarn.folder.resolve("data.tar"), out);
        }
        tarn.shell("truncate -s $1 data.tar.gz", Integer.toString(archiveBytes));
        return archive;
    }

    private static Map<String, ?> array(int tasks) {
        return Map.of("command", TRUE, "array", Map.of("indexes", "1-" + tasks));
    }

    private static List<?> seats(String flavor, int count) {
        return List.of(Map.of("flavor", flavor, "count", count));
    }

    /** Without the simulator, which starts when it is first needed. */
    private static Map<String, Long> pids() {
        return tarn.processes().entrySet().stream()
                .filter(process -> !process.getKey().equals("simulator"))
                .collect(toMap(
                        Map.Entry::getKey,
                        process -> process.getValue().path("pid").asLong()));
    }
}
