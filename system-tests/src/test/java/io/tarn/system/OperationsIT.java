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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator's work on nodes, by the command, across all the services. */
@ExtendWith(SharedInstallation.class)
class OperationsIT {
    private final Installation tarn;

    OperationsIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void aReplacementWaitsForASpareAndKeepsTheSeatItsLockAndItsTerm() {
        Fleet fleet = Fleet.of(tarn, 1);
        fleet.run("pool create prepaid --flavor " + fleet.flavor() + "=1 --months 1")
                .succeeds();
        PoolClient pool = new PoolClient(fleet.admin(), fleet.project(), "prepaid");
        String old = pool.awaitNodes(1).get(0);
        pool.post("/nodes:lock", Map.of("nodes", List.of(old))).ok();
        JsonNode before =
                until(() -> pool.node(old), node -> node.path("locked").asBoolean());
        String replace = "node replace " + old + " --pool prepaid --yes --idempotency-key once";

        Command first = fleet.run(replace);
        eventually(() -> assertThat(first.err()).contains(old + ": waiting for a spare machine"));
        first.close();
        assertThat(first.err()).contains("goes on", "tarn operation cancel");
        assertThat(pool.node(old).path("state").asText()).isEqualTo("AVAILABLE");
        Command repeat = fleet.run(replace);
        fleet.add(1);

        assertThat(repeat.succeeds()).endsWith("succeeded.");
        assertThat(pool.operations()).hasSize(1);
        String spare = pool.awaitNodes(1).get(0);
        assertThat(repeat.err()).contains(old + ": replaced by " + spare);
        JsonNode after = pool.node(spare);
        for (String kept : List.of("seat", "locked", "expireTime", "billingMode", "removalVerb")) {
            assertThat(after.required(kept)).as(kept).isEqualTo(before.required(kept));
        }
        eventually(() -> assertThat(Rest.texts(pool.get("/seats").ok().path("seats"), "node"))
                .containsExactly(spare));
        assertThat(pool.await(pool.submit("sleep", "0"), "SUCCEEDED")
                        .at("/nodes/0")
                        .asText())
                .isEqualTo(spare);
        assertThat(Rest.texts(
                        fleet.admin()
                                .get("/v1/projects/" + fleet.project() + "/charges")
                                .ok()
                                .path("charges"),
                        "kind"))
                .containsExactly("PURCHASE");
        assertThat(fleet.machine(old).path("state").asText()).isEqualTo("QUARANTINED");
        assertThat(fleet.run("machine return " + old).succeeds()).endsWith("It is SPARE.");
    }

    @Test
    void aResetOfTenNodesAtThirtyPercentNeverHasMoreThanThreeOutAndRequeuesItsJob() {
        Fleet fleet = Fleet.of(tarn, 10);
        PoolClient pool = fleet.pool(10);
        List<String> nodes = pool.awaitNodes(10);
        String job = pool.occupy(nodes.get(4));

        fleet.run("node reset " + String.join(" ", nodes) + " --max-percent 30 --force --yes")
                .succeeds();

        pool.awaitSecondRun(job);
        pool.awaitNodes(10);
        eventually(() -> {
            Set<String> out = new HashSet<>();
            List<String> returned = new ArrayList<>();
            int mostOut = 0;
            for (JsonNode event : pool.events("NodeStatusChange")) {
                String node = event.path("subject").asText();
                if (event.path("oldState").asText().equals("AVAILABLE")) {
                    out.add(node);
                } else if (event.path("newState").asText().equals("AVAILABLE") && out.remove(node)) {
                    returned.add(node);
                }
                mostOut = Math.max(mostOut, out.size());
            }
            assertThat(returned).containsExactlyInAnyOrderElementsOf(nodes);
            assertThat(mostOut).isEqualTo(3);
        });
        pool.delete();
    }

    @Test
    void aDriverIsRolledOutAndAFailedNodeHaltsTheNextRollout() {
        Fleet fleet = Fleet.of(tarn, 3);
        PoolClient pool = fleet.pool(3);
        List<String> nodes = pool.awaitNodes(3);

        fleet.run("node upgrade-driver --driver 580.95.05 --max-count 3 --yes").succeeds();
        assertThat(pool.nodes())
                .map(node -> node.path("driverVersion").asText())
                .containsOnly("580.95.05");

        fleet.simulate("fail " + nodes.get(1) + " --step install-driver");
        Command halted = fleet.run("node upgrade-driver " + String.join(" ", nodes) + " --driver 590.44.01 --yes");

        assertThat(halted.fails()).contains(nodes.get(1) + ": failed while installing the driver", "told to fail");
        JsonNode record = pool.operations().get(0);
        assertThat(record.path("state").asText()).isEqualTo("FAILED");
        assertThat(record.path("failureCause").asText()).contains(nodes.get(1));
        assertThat(Rest.texts(record.path("nodes"), "state")).containsExactly("SUCCEEDED", "FAILED", "CANCELLED");
        assertThat(pool.nodes())
                .map(node -> node.path("driverVersion").asText())
                .containsExactly("590.44.01", "580.95.05", "580.95.05");
        assertThat(pool.node(nodes.get(2)).path("state").asText()).isEqualTo("AVAILABLE");
        assertThat(fleet.run("operation get " + record.path("id").asText()).succeeds())
                .containsPattern(nodes.get(1) + " +FAILED +INSTALLING_DRIVER .*told to fail");
    }

    @Test
    void aDrainedNodeFinishesItsJobAndTakesNoOtherUntilItIsResumed() {
        Fleet fleet = Fleet.of(tarn, 1);
        PoolClient pool = fleet.pool(1);
        String node = pool.awaitNodes(1).get(0);
        String running = pool.occupy(node);

        String drain = fleet.run("node drain " + node + " --no-wait -m fan").succeeds();
        pool.awaitNode(node, "DRAINING");
        String waiting = pool.submit("sleep", "0");
        until(() -> pool.job(waiting), job -> job.path("waitCause").asText().equals("NO_NODE"));
        assertThat(fleet.run("node get " + node).succeeds())
                .contains(running + "/0", drain)
                .containsPattern("Comment: +fan");
        pool.post("/jobs/" + running + ":cancel", null).ok();

        fleet.run("operation wait " + drain).succeeds();
        assertThat(pool.node(node).path("state").asText()).isEqualTo("PAUSED");
        assertThat(pool.job(waiting).path("state").asText()).isEqualTo("QUEUED");
        fleet.run("node resume " + node).succeeds();
        pool.await(waiting, "SUCCEEDED");
        assertThat(pool.node(node).path("comment").asText()).isEmpty();
    }

    @Test
    void aDisabledAcceleratorGetsNoJobUntilItIsEnabled() {
        Fleet fleet = Fleet.of(tarn, 1);
        PoolClient pool = fleet.pool(1);
        String node = pool.awaitNodes(1).get(0);
        Map<String, ?> job = Map.of("command", List.of("sleep", "600"), "resources", Map.of("gpu", "1"));

        fleet.run("node disable-accelerator " + node + " --accelerator 0").succeeds();
        assertThat(fleet.run("node get " + node).succeeds()).containsPattern("0: .*\\(out of service\\)");
        pool.await(pool.submit(job), "RUNNING");
        String second = pool.submit(job);
        until(() -> pool.job(second), seen -> seen.path("waitCause").asText().equals("ACCELERATORS"));

        fleet.run("node enable-accelerator " + node + " --accelerator 0").succeeds();
        pool.await(second, "RUNNING");
        pool.delete();
    }

    @Test
    void aJobOnAMachineThatRebootsByItselfIsRequeued() {
        Fleet fleet = Fleet.of(tarn, 1);
        PoolClient pool = fleet.pool(1);
        String node = pool.awaitNodes(1).get(0);
        String job = pool.occupy(node);

        fleet.simulate("reboot " + node);

        pool.awaitSecondRun(job);
        pool.delete();
    }

    @Test
    void removingANodeInMidReplacementCancelsItAndFreesBothMachines() {
        Fleet fleet = Fleet.of(tarn, 3);
        PoolClient pool = fleet.pool(2);
        String old = pool.awaitNodes(2).get(0);
        pool.occupy(old);
        Command replacement = fleet.run("node replace " + old + " --yes");
        eventually(() -> assertThat(replacement.err()).contains("waiting for its jobs"));
        String spare = pool.operations().get(0).at("/nodes/0/newNode").asText();

        pool.post("/nodes:delete", Map.of("nodes", List.of(old), "force", true)).ok();

        assertThat(replacement.fails()).contains("was cancelled");
        pool.awaitNodes(1);
        fleet.awaitMachine(old, "SPARE");
        assertThat(fleet.pool(2).awaitNodes(2)).containsExactlyInAnyOrder(old, spare);
        eventually(() -> assertThat(pool.operations())
                .map(operation -> operation.path("type").asText() + " "
                        + operation.path("state").asText())
                .containsExactlyInAnyOrder("REPLACE CANCELLED", "REMOVAL SUCCEEDED"));
        pool.delete();
    }
}
