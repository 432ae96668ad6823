package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Who starts when, on simulated nodes of 4 CPUs and 2 GPUs. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SchedulingIT {
    private static final Map<String, String> WHOLE_NODE = Map.of("gpu", "2");

    private final Fleet fleet;
    private PoolClient pool;
    private List<String> nodes;

    SchedulingIT(Installation tarn) {
        fleet = Fleet.of(tarn, 4);
    }

    @AfterEach
    void giveTheMachinesBack() {
        pool.delete();
    }

    @Test
    void aQueueKeepsItsJobsToItsNodesAndLimitsAndCountsItsNodesConditions() {
        rent(3);
        fleet.run("queue create fast --pool " + pool.name() + " --nodes " + nodes.get(1) + "," + nodes.get(2)
                        + " --dedicated --max-gpus 3")
                .succeeds();
        String first = sleeper(Map.of("queue", "fast", "resources", WHOLE_NODE));
        String second = sleeper(Map.of("queue", "fast", "resources", WHOLE_NODE));

        assertThat(nodesOf(pool.await(first, "RUNNING"))).isSubsetOf(nodes.subList(1, 3));
        assertThat(pool.awaitWaitCause(second, "QUEUE_LIMIT").path("waitReason").asText())
                .contains("3 GPUs", "2 GPUs");
        JsonNode queue = pool.grpc(QueueServiceGrpc.getGetQueueMethod(), Map.of("queue", "fast"))
                .ok();
        assertThat(numbers(queue, "/conditionCounts/inUse", "/conditionCounts/idle", "/use/queuedJobs"))
                .containsExactly(1, 1, 1);
        assertThat(pool.get("/queues/default").ok().at("/conditionCounts/idle").asInt())
                .isEqualTo(1);
        assertThat(pool.post("/jobs", job(Map.of("queue", "fast", "resources", WHOLE_NODE, "nodeCount", 2)))
                        .refusal())
                .isEqualTo("409 OVER_QUEUE_LIMIT");
        assertThat(pool.rest()
                        .send("DELETE", pool.path() + "/queues/fast", null)
                        .refusal())
                .isEqualTo("409 QUEUE_IN_USE");

        pool.rest()
                .send("PATCH", pool.path() + "/queues/fast", Map.of("updateMask", "limit.gpu"))
                .ok();

        pool.await(second, "RUNNING");
        assertThat(fleet.run("queue list --pool " + pool.name()).succeeds()).contains("default", "fast");
        eventually(() -> assertThat(pool.events("SchedulingChange"))
                .map(event -> event.path("message").asText().replaceAll(" by .*", ""))
                .containsExactly("Queue fast was created", "Queue fast was changed"));
    }

    @Test
    void aBlockedJobIsToldWhyAndWhenAndOnlyAJobThatCannotDelayItGoesFirst() {
        rent(1);
        String running = sleeper(Map.of("resources", Map.of("gpu", "1"), "timeLimit", "3600s"));
        Instant started = time(pool.await(running, "RUNNING"), "startTime");
        String large = sleeper(Map.of("resources", WHOLE_NODE, "timeLimit", "3600s"));
        String lengthy = sleeper(Map.of("resources", Map.of("gpu", "1"), "timeLimit", "7200s"));
        String brief = sleeper(Map.of("resources", Map.of("gpu", "0.5"), "timeLimit", "600s"));

        pool.await(brief, "RUNNING");
        pool.cancel(brief);
        pool.await(brief, "CANCELLED");
        JsonNode first = until(() -> pool.job(large), job -> job.has("estimatedStartTime"));
        JsonNode second = until(() -> pool.job(lengthy), job -> job.has("estimatedStartTime"));

        assertThat(Stream.of(first, second))
                .map(job ->
                        job.path("queuePosition") + " " + job.path("waitCause").asText())
                .containsExactly("1 ACCELERATORS", "2 JOB_AHEAD");
        assertThat(first.path("waitReason").asText()).isEqualTo("needs 2 GPUs; the most free on one node is 1");
        assertThat(time(first, "estimatedStartTime"))
                .isCloseTo(started.plus(Duration.ofHours(1)), within(Duration.ofMinutes(2)));
        assertThat(time(second, "estimatedStartTime"))
                .isCloseTo(started.plus(Duration.ofHours(2)), within(Duration.ofMinutes(2)));
        assertThat(pool.grpc(JobServiceGrpc.getExplainJobMethod(), Map.of("job", large))
                        .ok()
                        .path("reservedNodes"))
                .map(JsonNode::asText)
                .isEqualTo(nodes);
        assertThat(fleet.run("job explain " + lengthy).succeeds()).contains("kept for job " + large, nodes.get(0));

        pool.cancel(running);

        pool.await(large, "RUNNING");
        assertThat(pool.job(lengthy).path("queuePosition").asInt()).isEqualTo(1);
    }

    @Test
    void anUrgentTwoNodeJobUsesTheFreeNodeAndPreemptsOnOneOther() {
        rent(3);
        pool.grpc(
                        QueueServiceGrpc.getCreateQueueMethod(),
                        Map.of("name", "spot", "settings", Map.of("preemptible", true)))
                .ok();
        List<String> small =
                Stream.generate(() -> spot("1", nodes.get(0))).limit(2).toList();
        String victim = spot("2", nodes.get(1));

        String urgent = sleeper(Map.of("resources", WHOLE_NODE, "nodeCount", 2, "priority", 10));

        assertThat(nodesOf(pool.await(urgent, "RUNNING"))).containsExactlyInAnyOrder(nodes.get(1), nodes.get(2));
        assertThat(pool.await(victim, "QUEUED").path("message").asText()).contains("preempted by job " + urgent);
        assertThat(small)
                .map(pool::job)
                .map(job -> job.path("state").asText() + " " + job.path("runs"))
                .containsOnly("RUNNING 1");
        pool.cancel(urgent);
        pool.awaitSecondRun(victim);
    }

    @Test
    void twoGangsThatEachNeedTheWholePoolRunOneAfterTheOther() {
        rent(2);
        Map<String, ?> gang = Map.of("command", List.of("sleep", "0.3"), "resources", WHOLE_NODE, "nodeCount", 2);
        String first = pool.submit(gang);
        String second = pool.submit(gang);

        JsonNode later = pool.await(second, "SUCCEEDED");

        assertThat(time(later, "startTime")).isAfterOrEqualTo(time(pool.await(first, "SUCCEEDED"), "endTime"));
        assertThat(nodesOf(later)).containsExactlyInAnyOrderElementsOf(nodes);
    }

    @Test
    void aReservedNodeTakesItsUsersJobsAndOthersOnlyIfTheyEndInTime() {
        rent(1);
        PoolClient guest =
                pool.as(Account.in(fleet.admin(), fleet.project(), "member").token());
        String user = guest.job(guest.submit("sleep", "0")).path("user").asText();
        Instant start = Instant.now().plus(Duration.ofHours(1));
        pool.post(
                        "/reservations",
                        Map.of(
                                "name", "course",
                                "nodeCount", 1,
                                "users", List.of(user),
                                "startTime", start.toString(),
                                "endTime", start.plus(Duration.ofHours(1)).toString()))
                .ok();

        String endless = sleeper(Map.of());
        pool.await(sleeper(Map.of("timeLimit", "600s")), "RUNNING");
        guest.await(guest.submit("sleep", "600"), "RUNNING");

        assertThat(pool.awaitWaitCause(endless, "RESERVATION")
                        .path("waitReason")
                        .asText())
                .contains("reservation course");
        assertThat(fleet.run("reservation show course --pool " + pool.name()).succeeds())
                .contains(nodes.get(0), user);
        pool.grpc(ReservationServiceGrpc.getDeleteReservationMethod(), Map.of("reservation", "course"))
                .ok();
        pool.await(endless, "RUNNING");
    }

    @Test
    void forcedMaintenanceBeginsByItselfAndRequeuesWhatStillRuns() {
        rent(1);
        String job = pool.occupy(nodes.get(0));

        fleet.run("reservation create firmware --pool " + pool.name()
                        + " --all-nodes --maintenance --force --start-in 2s --duration 1h")
                .succeeds();

        assertThat(pool.awaitWaitCause(job, "RESERVATION").path("message").asText())
                .contains("reservation firmware");
        pool.rest().send("DELETE", pool.path() + "/reservations/firmware", null).ok();
        pool.awaitSecondRun(job);
    }

    @Test
    void spreadTakesTheNodeWithTheMostIdleCpusAndThenTheFewestJobs() {
        String small = fleet.flavor() + "-small";
        fleet.simulate("--flavor " + small + " --count 1 --cpus 2 --hourly-price 1");
        pool = new PoolClient(fleet.admin(), fleet.project(), "spread");
        List<?> resources = List.of(Map.of("flavor", fleet.flavor(), "count", 1), Map.of("flavor", small, "count", 1));
        fleet.admin()
                .post(
                        "/v1/projects/" + fleet.project() + "/pools",
                        Map.of("name", pool.name(), "placement", "SPREAD", "resources", resources))
                .ok();
        pool.awaitNodes(2)
                .forEach(node -> pool.await(
                        pool.submit(Map.of("command", List.of("sleep", "0"), "askedNodes", List.of(node))),
                        "SUCCEEDED"));

        assertThat(Stream.generate(() -> pool.await(sleeper(Map.of()), "RUNNING"))
                        .limit(6))
                .map(job -> nodesOf(job).get(0).startsWith(small) ? "B" : "A")
                .containsExactly("A", "A", "B", "A", "B", "A");
    }

    /** A job on all of the nodes shows that the scheduler has heard of each. */
    private void rent(int count) {
        pool = fleet.pool(count);
        nodes = Rest.texts(pool.get("/nodes").ok().path("nodes"), "name");
        pool.await(pool.submit(Map.of("command", List.of("sleep", "0"), "nodeCount", count)), "SUCCEEDED");
    }

    private String spot(String gpus, String node) {
        String id = sleeper(Map.of("queue", "spot", "resources", Map.of("gpu", gpus), "askedNodes", List.of(node)));
        pool.await(id, "RUNNING");
        return id;
    }

    private String sleeper(Map<String, ?> fields) {
        return pool.submit(job(fields));
    }

    private static Map<String, ?> job(Map<String, ?> fields) {
        Map<String, Object> job = new HashMap<>(fields);
        job.put("command", List.of("sleep", "600"));
        return job;
    }

    private static List<String> nodesOf(JsonNode job) {
        return job.path("nodes").valueStream().map(JsonNode::asText).toList();
    }

    private static List<Integer> numbers(JsonNode message, String... pointers) {
        return Stream.of(pointers).map(pointer -> message.at(pointer).asInt()).toList();
    }

    private static Instant time(JsonNode message, String field) {
        return Instant.parse(message.path(field).asText());
    }
}
