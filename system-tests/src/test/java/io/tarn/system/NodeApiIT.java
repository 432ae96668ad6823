package io.tarn.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.harness.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Node operations and lists as programs see them: what is refused, and who sees what. */
@ExtendWith(SharedInstallation.class)
class NodeApiIT {
    private static final Map<String, MethodDescriptor<?, ?>> VERBS = Map.of(
            "replace", OperationServiceGrpc.getReplaceNodesMethod(),
            "reset", OperationServiceGrpc.getResetNodesMethod(),
            "reboot", OperationServiceGrpc.getRebootNodesMethod(),
            "drain", OperationServiceGrpc.getDrainNodesMethod(),
            "resume", OperationServiceGrpc.getResumeNodesMethod());

    private final Installation tarn;

    NodeApiIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void restAndGrpcRefuseTheSameOperationsForTheSameReasons() {
        Fleet fleet = Fleet.of(tarn, 10);
        PoolClient pool = fleet.pool(10)
                .as(Account.in(fleet.admin(), fleet.project(), "operator").token());
        List<String> nodes = pool.awaitNodes(10);
        String busy = nodes.get(0);
        String paused = nodes.get(1);
        String idle = nodes.get(2);
        String job = pool.occupy(busy);
        String drain = begin(pool, "drain", paused, Map.of());
        pool.awaitOperation(drain, "SUCCEEDED");

        refused(pool, "reset", busy, Map.of(), "409 NODE_HAS_JOBS");
        refused(pool, "reboot", busy, Map.of(), "409 NODE_HAS_JOBS");
        refused(pool, "reset", paused, Map.of(), "409 NODE_NOT_AVAILABLE");
        refused(pool, "resume", "absent", Map.of(), "404 NOT_FOUND");
        refused(pool, "reset", idle, Map.of("maxCount", 1, "maxPercent", 50), "400 INVALID_ARGUMENT");
        refused(pool, "reset", idle, Map.of("os", "Plan 9"), "400 INVALID_ARGUMENT");

        String reset = begin(pool, "reset", busy, Map.of("drain", true, "maxCount", 1));
        refused(pool, "replace", idle, Map.of(), "409 RESET_IN_PROGRESS");
        refused(pool, "reboot", busy, Map.of("force", true), "409 NODE_BUSY");
        cancel(pool, reset);

        String upgrade = begin(pool, "upgradeDriver", busy, Map.of("driverVersion", "580.95.05"));
        refused(pool, "reset", idle, Map.of(), "409 DRIVER_UPGRADE_IN_PROGRESS");
        cancel(pool, upgrade);

        String replacement = begin(pool, "replace", busy, Map.of());
        refused(pool, "reset", idle, Map.of(), "409 REPLACE_IN_PROGRESS");
        refused(pool, "replace", idle, Map.of(), "409 REPLACE_CONCURRENT_LIMIT");
        cancel(pool, replacement);
        assertThat(pool.post("/operations/" + drain + ":cancel", null).refusal())
                .isEqualTo("409 OPERATION_NOT_CANCELLABLE");

        pool.awaitOperation(begin(pool, "resume", paused, Map.of()), "SUCCEEDED");
        assertThat(pool.operations())
                .map(operation -> operation.path("type").asText() + " "
                        + operation.path("state").asText() + " " + operation.required("failureCause"))
                .containsExactly(
                        "RESUME SUCCEEDED \"\"",
                        "REPLACE CANCELLED \"\"",
                        "DRIVER_UPGRADE CANCELLED \"\"",
                        "RESET CANCELLED \"\"",
                        "DRAIN SUCCEEDED \"\"");
        pool.awaitNodes(10);
        assertThat(pool.await(job, "RUNNING").path("runs").asInt()).isEqualTo(1);
        pool.delete();
    }

    @Test
    void listsAndCountsAcrossPoolsShowOnlyWhatTheCallerMaySee() {
        Fleet fleet = Fleet.of(tarn, 6);
        PoolClient first = fleet.pool(2);
        PoolClient second = fleet.pool(3);
        PoolClient foreign = new PoolClient(fleet.admin(), "default", fleet.flavor()).create(fleet.flavor(), 1);
        List<String> ones = first.awaitNodes(2);
        List<String> others = second.awaitNodes(3);
        first.occupy(ones.get(0));
        second.await(
                second.submit(Map.of(
                        "command", List.of("sleep", "600"), "exclusive", true, "askedNodes", List.of(others.get(0)))),
                "RUNNING");
        second.awaitOperation(begin(second, "drain", others.get(1), Map.of()), "SUCCEEDED");
        fleet.simulate("fault " + others.get(2) + " --kind disk-full");
        second.awaitNode(others.get(2), "ABNORMAL");
        String token = Account.in(fleet.admin(), fleet.project(), "viewer").token();
        Rest viewer = fleet.admin().as(token);
        Map<String, String> asViewer = Map.of("TARN_TOKEN", token);

        assertThat(tarn.tarnWith(asViewer, "node", "conditions", "-A").succeeds())
                .hasLineCount(3)
                .containsPattern(first.name() + " +0 +0 +0 +1 +1 +2")
                .containsPattern(second.name() + " +1 +1 +1 +0 +0 +3");
        JsonNode roomiest = Rest.parse(tarn.tarnWith(asViewer, "node", "list", "-A", "--sort-by", "cpu", "-o", "json")
                        .succeeds())
                .path("nodes");
        assertThat(Rest.texts(roomiest, "name")).hasSize(5).startsWith(ones.get(1), ones.get(0));
        assertThat(Rest.texts(roomiest, "removalVerb")).containsOnly("DELETE");
        assertThat(fleet.run("node list --condition attention,available --sort-by name")
                        .succeeds())
                .hasLineCount(3)
                .contains(ones.get(0), others.get(2), "The disk is full");
        assertThat(viewer.get("/v1/nodes?projects=default").ok().path("nodes")).isEmpty();
        assertThat(viewer.get("/v1/conditionCounts?projects=default").ok().path("conditionCounts"))
                .isEmpty();
        assertThat(fleet.admin()
                        .as(Account.billingReader(fleet.admin()).token())
                        .get("/v1/nodes")
                        .ok()
                        .path("nodes"))
                .isEmpty();
        assertThat(Rest.texts(
                        fleet.admin()
                                .get("/v1/nodes?name=" + fleet.flavor())
                                .ok()
                                .path("nodes"),
                        "pool"))
                .hasSize(6)
                .containsOnly(first.name(), second.name(), foreign.name());
        List.of(first, second, foreign).forEach(PoolClient::delete);
    }

    private static String begin(PoolClient pool, String verb, String node, Map<String, ?> options) {
        return pool.post("/nodes:" + verb, body(node, options)).ok().path("id").asText();
    }

    private static void cancel(PoolClient pool, String operation) {
        pool.post("/operations/" + operation + ":cancel", null).ok();
        pool.awaitOperation(operation, "CANCELLED");
    }

    /** In earnest over REST, and both in earnest and as a dry run over gRPC. */
    private static void refused(PoolClient pool, String verb, String node, Map<String, ?> options, String refusal) {
        Map<String, Object> request = body(node, options);
        List<String> outcomes =
                new ArrayList<>(List.of(pool.post("/nodes:" + verb, request).refusal()));
        request.putAll(Map.of("project", pool.project(), "pool", pool.name()));
        for (boolean validateOnly : List.of(false, true)) {
            request.put("validateOnly", validateOnly);
            outcomes.add(
                    Transport.GRPC.call(pool.rest(), VERBS.get(verb), request).outcome());
        }
        assertThat(outcomes).as(verb + " " + request).containsOnly(refusal);
    }

    private static Map<String, Object> body(String node, Map<String, ?> options) {
        Map<String, Object> body = new HashMap<>(options);
        body.put("nodes", List.of(node));
        return body;
    }
}
