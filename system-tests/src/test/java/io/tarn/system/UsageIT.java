package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What a user learns of two simulated nodes, one of which was silent for a while. History takes half a minute to settle,
 * so it is read last.
 */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UsageIT {
    /** History has a point for each multiple of this many seconds that a reading covers. */
    private static final int STEP = 15;

    private final Fleet fleet;
    private final PoolClient pool;
    private final String steady;
    private final String silenced;
    private long gap;

    UsageIT(Installation tarn) {
        this.fleet = Fleet.of(tarn, 2);
        this.pool = fleet.pool(2);
        List<String> nodes = pool.awaitNodes(2);
        this.steady = nodes.get(0);
        this.silenced = nodes.get(1);
    }

    @BeforeAll
    void haveOneNodeMissAPoint() {
        long onAStep = until(() -> measured(silenced), time -> time > 0 && time % STEP < 2);
        until(() -> measured(silenced), time -> time > onAStep);
        fleet.simulate("silence " + silenced);
        gap = ((Instant.now().getEpochSecond() + 3) / STEP + 1) * STEP;
        until(() -> measured(steady), time -> time > gap + 2);
        fleet.simulate("revive " + silenced);
        until(() -> measured(silenced), time -> time > gap);
        pool.awaitNodes(2);
    }

    @AfterAll
    void deleteThePool() {
        pool.delete();
    }

    @Test
    void aWastefulJobIsToldWhatToAskForAndTopsThePoolsIdleReport() {
        String job = fleet.run("job submit --pool " + pool.name() + " --cpus 4 --memory 8Gi --gpus 1"
                        + " --env TARN_SIMULATED_MEMORY=1536Mi --env TARN_SIMULATED_GPU_PERCENT=0 -- sleep 11")
                .succeeds();
        pool.await(job, "SUCCEEDED");
        eventually(() -> assertThat(
                        pool.get("/jobs/" + job + "/usage").ok().at("/runs/0").has("endTime"))
                .isTrue());

        assertThat(fleet.run("job usage " + job).succeeds())
                .contains("asked 8 GiB, peak 1.5: ask 2", "held a GPU and never used it", "--memory 2Gi --gpus 0")
                .containsPattern("Saving: +\\d+\\.\\d+ USD");
        assertThat(fleet.run("pool idle " + pool.name()).succeeds()).contains(job);
    }

    @Test
    void resourcesSaysWhereARequestFitsAndTopShowsWhatIsUsed() {
        String job = pool.submit(Map.of(
                "command", List.of("sleep", "600"),
                "askedNodes", List.of(steady),
                "resources", Map.of("cpu", "3", "gpu", "2"),
                "environment", Map.of("TARN_SIMULATED_GPU_PERCENT", "0")));
        until(
                () -> pool.get("/readings?node=" + steady).ok().at("/readings/0/reading/runs/0"),
                run -> run.path("job").asText().equals(job) && run.has("cpuMillis"));

        assertThat(fleet.run("resources --gpus 2").succeeds())
                .containsPattern("(?m)^" + steady + " .* 1/4 .* 0/2 .* no: ")
                .containsPattern("(?m)^" + silenced + " .* 4/4 .* 2/2 .* yes$")
                .contains("it would start now");
        Command tooMuch = fleet.run("resources --gpus 2 --node-count 2");
        assertThat(tooMuch.exitCode()).as(tooMuch.err()).isEqualTo(1);
        assertThat(tooMuch.out()).contains("Pool " + pool.name()).doesNotContain("it would start now");
        assertThat(fleet.run("top --once --view jobs").succeeds())
                .containsPattern("(?m)^" + steady + " +" + job + " .* [\\d.]+/3 .* 2 +0%");
        pool.cancel(job);
        pool.await(job, "CANCELLED");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aSilenceStaysAGapInHistory() {
        NavigableMap<Long, Double> cpus = until(
                () -> history("node=" + silenced + "&metric=CPU_TOTAL_MILLIS"),
                points -> points.higherKey(gap) != null);

        assertThat(cpus).doesNotContainKey(gap);
        assertThat(cpus.lowerKey(gap)).as(cpus + " before " + gap).isNotNull();
        assertThat(cpus.values()).containsOnly(4000.0);
        assertThat(fleet.run("usage --pool " + pool.name() + " --node " + silenced)
                        .succeeds())
                .containsIgnoringCase("memory");
    }

    /** The second of a node's latest reading, or 0 before its first. */
    private long measured(String node) {
        JsonNode time = pool.get("/readings?node=" + node).ok().at("/readings/0/reading/time");
        return time.isMissingNode() ? 0 : second(time);
    }

    private NavigableMap<Long, Double> history(String query) {
        NavigableMap<Long, Double> points = new TreeMap<>();
        Rest.items(pool.get("/usage?period=15s&" + query).ok().at("/series/0/points"))
                .forEach(point -> points.put(
                        second(point.path("time")), point.path("value").asDouble()));
        return points;
    }

    private static long second(JsonNode time) {
        return Instant.parse(time.asText()).getEpochSecond();
    }
}
