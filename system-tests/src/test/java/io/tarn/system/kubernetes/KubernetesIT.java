package io.tarn.system.kubernetes;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.system.kubernetes.PlayedKubelet.PODS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.faults.nemesis.Link;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.KubernetesApi;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs on a real API server, with an agent that has only the rights of the manifest. The test plays the kubelet. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KubernetesIT {
    private static final String IMAGE = "images.invalid/usual:1";

    /** Of the node, its flavor, the pool and the project. */
    private final String name = TestServers.uniqueName("kube");

    private final Installation tarn;
    private final PoolClient pool;
    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private KubernetesApi api;
    private PlayedKubelet kubelet;
    private Link link;
    private Path kubeconfig;
    private Path joinTokenFile;
    private Command agent;

    KubernetesIT(Installation tarn) {
        this.tarn = tarn;
        this.pool = new PoolClient(tarn.admin(), name, name);
    }

    @BeforeAll
    void rentTheLabelledNode() throws Exception {
        KubernetesApi.require();
        api = closedLater(new KubernetesApi(tarn.folder));
        api.apply(Files.readString(Installation.CHECKOUT.resolve("deploy/kubernetes/agent-rights.yaml")));
        api.create("/api/v1/namespaces/tarn-jobs/serviceaccounts", "metadata: {name: default}");
        kubelet = closedLater(new PlayedKubelet(api, tarn.folder));
        kubelet.register(name, "tarn.io/machine: 'true', tarn.io/flavor: " + name);
        kubelet.register(name + "-other", "");
        link = closedLater(new Link(api.port));
        kubeconfig = api.kubeconfig(link.port(), api.tokenOf("tarn-agent", "tarn-agent"));
        joinTokenFile = tarn.folder.resolve(name + "-token");
        giveJoinToken(Map.of("approve", true));
        startAgent();
        pool.rest().post("/v1/projects", Map.of("name", name)).ok();
        eventually(() -> assertThat(pool.rest().get("/v1/flavors/" + name).status())
                .as(agent::err)
                .isEqualTo(200));
        pool.create(name, 1);
        toClose.push(pool::delete);
    }

    @AfterAll
    void stopEverything() throws Exception {
        try {
            if (!toClose.isEmpty()) {
                toClose.pop().close();
            }
        } finally {
            for (AutoCloseable each : toClose) {
                each.close();
            }
        }
    }

    @Test
    void aRunIsAnUnprivilegedPodOnItsNodeAndItsLogAndExitCodeComeBack() {
        String job = pool.submit(Map.of(
                "command", List.of("echo", "$(HOME)"),
                "resources", Map.of("cpu", "1500m", "memory", "1Gi", "gpu", "2")));
        String pod = podOf(job);
        JsonNode spec = api.get(PODS + pod).ok().path("spec");
        assertThat(spec.path("nodeName").asText()).isEqualTo(name);
        assertThat(spec.at("/securityContext/runAsUser").asInt()).isEqualTo(40_000);
        assertThat(spec.path("volumes")).allMatch(volume -> volume.has("emptyDir"));
        assertThat(spec.at("/containers/0/image").asText()).isEqualTo(IMAGE);
        assertThat(spec.at("/containers/0/command/1").asText()).isEqualTo("$$(HOME)");
        assertThat(spec.at("/containers/0/resources/requests"))
                .isEqualTo(Rest.parse("{\"cpu\": \"1500m\", \"memory\": \"1073741824\", \"nvidia.com/gpu\": \"2\"}"));

        kubelet.start(pod);
        kubelet.print(pod, "first\n");
        eventually(() -> assertThat(pool.log(job)).isEqualTo("first\n"));
        assertThat(pool.get("/jobs/" + job + "/files").text()).contains("cannot be copied");
        kubelet.print(pod, "läst, with no newline");
        kubelet.exit(pod, 137, "OOMKilled");

        JsonNode ended = pool.await(job, "FAILED");
        assertThat(ended.path("exitCode").asInt()).isEqualTo(137);
        assertThat(ended.path("message").asText()).contains("memory limit").doesNotContain("log");
        eventually(() -> assertThat(pool.log(job)).isEqualTo("first\nläst, with no newline"));
        assertThat(api.get(PODS + pod).status()).isEqualTo(404);
        assertThat(pool.rest().get("/v1/machines/" + name + "-other").status()).isEqualTo(404);
    }

    @Test
    void aJobsOwnImageReachesItsPod() {
        String job = pool.submit(Map.of("command", List.of("work"), "image", "images.invalid/own:2"));

        assertThat(api.get(PODS + podOf(job))
                        .ok()
                        .at("/spec/containers/0/image")
                        .asText())
                .isEqualTo("images.invalid/own:2");
        succeed(job);
    }

    @Test
    void aCancelAndATimeLimitDeleteThePodWhateverItsJobThenExitsWith() {
        String cancelled = pool.submit("work");
        String late = pool.submit(Map.of("command", List.of("work"), "timeLimit", "1s"));
        String latePod = start(late);
        String cancelledPod = start(cancelled);

        pool.cancel(cancelled);
        kubelet.awaitDeletion(cancelledPod);
        assertThat(pool.job(cancelled).path("state").asText()).isEqualTo("STOPPING");
        kubelet.terminate(cancelledPod, 0);
        kubelet.terminate(latePod, 143);

        pool.await(cancelled, "CANCELLED");
        pool.await(late, "TIMED_OUT");
    }

    @Test
    void anEvictedJobIsRequeuedAlthoughItExitedWithZero() {
        String job = pool.submit("work");
        String first = start(job);

        api.create(
                PODS + first + "/eviction", "{apiVersion: policy/v1, kind: Eviction, metadata: {name: " + first + "}}");
        kubelet.terminate(first, 0);

        assertThat(succeed(job)).isNotEqualTo(first);
        assertThat(pool.job(job).path("runs").asInt()).isEqualTo(2);
    }

    @Test
    void aCordonPausesTheNodeAndSparesItsJobAndUnreadinessMakesItAbnormal() {
        String job = pool.submit("work");
        String pod = start(job);

        cordon(true);
        assertThat(pool.awaitNode(name, "PAUSED").path("comment").asText()).contains("cordoned in Kubernetes");
        kubelet.exit(pod, 0, "Completed");
        pool.await(job, "SUCCEEDED");
        cordon(false);
        pool.awaitNode(name, "AVAILABLE");

        kubelet.reportReady(name, false);
        assertThat(pool.awaitNode(name, "ABNORMAL").path("comment").asText()).contains("the runtime is down");
        kubelet.reportReady(name, true);
        pool.awaitNodes(1);
    }

    @Test
    void whatOtherPodsRequestIsNotOffered() {
        api.create("/api/v1/namespaces/tarn-agent/pods", """
                metadata: {name: stranger}
                spec:
                  nodeName: %s
                  serviceAccountName: tarn-agent
                  containers: [{name: one, image: unused, resources: {limits: {cpu: 2500m, nvidia.com/gpu: 3}}}]
                """.formatted(name));
        awaitOffer(5_500, 1_000);
        assertThat(pool.node(name).path("state").asText()).isEqualTo("AVAILABLE");

        api.deleteIfThere("/api/v1/namespaces/tarn-agent/pods/stranger?gracePeriodSeconds=0");
        awaitOffer(8_000, 4_000);
    }

    @Test
    void whatCannotStartFailsWithTheCause() {
        String share = pool.submit(Map.of("command", List.of("work"), "resources", Map.of("gpu", "0.5")));
        String unpulled = pool.submit("work");
        String pod = podOf(unpulled);
        kubelet.keepWaiting(pod, "ErrImagePull", "no such image");
        kubelet.awaitDeletion(pod);
        kubelet.remove(pod);

        assertThat(pool.await(share, "FAILED").path("message").asText()).contains("share of an accelerator");
        assertThat(pool.await(unpulled, "FAILED").path("message").asText()).contains("ErrImagePull", "no such image");

        String quota = "/api/v1/namespaces/tarn-jobs/resourcequotas";
        api.create(quota, "{metadata: {name: none}, spec: {hard: {pods: '0'}}}");
        api.patch(quota + "/none/status", "status: {hard: {pods: '0'}, used: {pods: '0'}}");
        try {
            assertThat(pool.await(pool.submit("work"), "FAILED").path("message").asText())
                    .contains("Kubernetes refused its pod", "exceeded quota");
        } finally {
            api.deleteIfThere(quota + "/none");
        }
    }

    @Test
    void aJobThatAsksForASecretNeverGetsAPod() {
        pool.rest()
                .send("PUT", "/v1/projects/" + name + "/secrets/TOKEN", Map.of("value", "not-for-pods"))
                .ok();

        String job = pool.submit(Map.of("command", List.of("work"), "secrets", List.of("TOKEN")));

        assertThat(pool.await(job, "FAILED").path("message").asText()).contains("secrets", "Kubernetes");
        assertThat(api.get(PODS).text()).doesNotContain(job);
    }

    @Test
    void afterItsWatchesHaveExpiredItLearnsWhatItMissed() {
        String job = pool.submit("work");
        String pod = start(job);
        kubelet.print(pod, "before\n");
        eventually(() -> assertThat(pool.log(job)).isEqualTo("before\n"));

        link.cut();
        kubelet.print(pod, "meanwhile\n");
        kubelet.exit(pod, 0, "Completed");
        cordon(true);
        api.expireWatches();
        link.mend();

        assertThat(pool.await(job, "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
        eventually(() -> assertThat(pool.log(job)).isEqualTo("before\nmeanwhile\n"));
        pool.awaitNode(name, "PAUSED");
        cordon(false);
        pool.awaitNodes(1);
    }

    @Test
    void aJobThatFinishedInTimeWhileTheApiWasOutOfReachHasNotTimedOut() {
        String job = pool.submit(Map.of("command", List.of("work"), "timeLimit", "3s"));
        String pod = podOf(job);
        kubelet.start(pod);
        Instant overdue = Instant.now().plusSeconds(5);
        kubelet.awaitReader(pod);

        link.cut();
        kubelet.exit(pod, 0, "Completed");
        until(Instant::now, overdue::isBefore);
        link.mend();

        pool.await(job, "SUCCEEDED");
    }

    @Test
    void aRevokedNodeJoinsAgainWithItsOwnTokenAloneAndKeepsItsRuns() throws IOException {
        String other = name + "-revoked";
        kubelet.register(other, "tarn.io/machine: 'true', tarn.io/flavor: " + other);
        eventually(() -> assertThat(agent.err()).contains(other + ": Connected"));
        String job = pool.submit("work");
        String pod = start(job);
        for (String node : List.of(name, other)) {
            pool.rest()
                    .post("/v1/machines/" + node + ":revokeCredential", Map.of())
                    .ok();
            eventually(() -> assertThat(agent.err()).contains(node + " is no longer offered"));
        }
        createStrayLike(pod);

        giveJoinToken(Map.of("machine", other));
        eventually(() -> assertThat(agent.err()).contains(name + " has not joined again"));
        eventually(() -> assertThat(agent.err().split(other + ": Connected")).hasSize(3));
        assertThat(api.get(PODS + "stray").ok().path("metadata").has("deletionTimestamp"))
                .as("a machine without its session leaves alone what may be another agent's")
                .isFalse();
        giveJoinToken(Map.of("machine", name));

        kubelet.terminate("stray", 143);
        kubelet.exit(pod, 0, "Completed");
        assertThat(pool.await(job, "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
        pool.awaitNodes(1);

        api.deleteIfThere("/api/v1/nodes/" + other);
        pool.rest()
                .post("/v1/machines/" + other + ":revokeCredential", Map.of())
                .ok();
        eventually(() -> assertThat(agent.err()).contains(other + " has left both the cluster and Tarn"));
    }

    @Test
    void afterBeingKilledItTakesUpItsPodsAndMakesNoSecondOneForAnyRun() {
        String running = pool.submit("work");
        String finished = pool.submit("work");
        String deleted = pool.submit("work");
        String runningPod = start(running);
        String finishedPod = podOf(finished);
        // It has not started, so node-service sends its run to the new agent again.
        String deletedPod = podOf(deleted);
        kubelet.print(runningPod, "before\n");
        eventually(() -> assertThat(pool.log(running)).isEqualTo("before\n"));

        ProcessHandle.of(agent.pid()).orElseThrow().destroyForcibly();
        agent.exitCode();
        kubelet.rotateLog(runningPod);
        kubelet.print(runningPod, "after\n");
        kubelet.print(finishedPod, "unseen\n");
        kubelet.exit(finishedPod, 3, "Error");
        kubelet.remove(deletedPod);
        startAgent();

        assertThat(pool.await(finished, "FAILED").path("exitCode").asInt()).isEqualTo(3);
        eventually(() -> assertThat(pool.log(finished)).isEqualTo("unseen\n"));
        assertThat(succeed(deleted)).isNotEqualTo(deletedPod);
        assertThat(pool.job(deleted).path("runs").asInt()).isEqualTo(2);
        kubelet.exit(runningPod, 0, "Completed");
        assertThat(pool.await(running, "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
        eventually(() -> assertThat(pool.log(running)).isEqualTo("before\nafter\n"));
        assertThat(api.get(PODS).ok().path("items")).isEmpty();
    }

    @Test
    void aPodOfItsOwnThatBelongsToNoRunIsDeletedAndNoOtherIs() {
        String job = pool.submit("work");
        JsonNode spec = api.get(PODS + podOf(job)).ok().path("spec");
        api.create(PODS, "{metadata: {name: visitor}, spec: %s}".formatted(spec));
        createStrayLike(podOf(job));

        kubelet.terminate("stray", 143);
        succeed(job);

        assertThat(api.get(PODS + "visitor").ok().path("metadata").has("deletionTimestamp"))
                .isFalse();
        kubelet.remove("visitor");
        awaitOffer(8_000, 4_000);
    }

    @Test
    void anAgentThatLacksRightsStopsAndNamesThem() {
        Command elsewhere = tarn.tarn(
                "agent",
                "kubernetes",
                "--kubeconfig=" + kubeconfig,
                "--namespace=default",
                "--state-dir=" + tarn.folder.resolve(name + "-refused"));

        assertThat(elsewhere.fails()).contains("create pods in default", "get pods/log in default");
    }

    @Test
    void theServerTakesTheManifestOfTheAgentsOwnPod() throws IOException {
        api.apply(Files.readString(Installation.CHECKOUT.resolve("deploy/kubernetes/agent.yaml")));

        assertThat(api.get("/apis/apps/v1/namespaces/tarn-agent/statefulsets/tarn-agent")
                        .ok()
                        .at("/spec/template/spec/serviceAccountName")
                        .asText())
                .isEqualTo("tarn-agent");
    }

    @Test
    void aPinIsTakenAsByAnyAgent() {
        Command pinned =
                tarn.tarn("agent", "kubernetes", "--kubeconfig=" + kubeconfig, "--pin=sha256:" + "0".repeat(64));

        assertThat(pinned.fails()).contains("A pin is for an https:// address");
    }

    private void startAgent() {
        agent = tarn.tarn(
                "agent",
                "kubernetes",
                "--kubeconfig=" + kubeconfig,
                "--image=" + IMAGE,
                "--join-token-file=" + joinTokenFile);
        toClose.addLast(agent);
    }

    private void giveJoinToken(Map<String, ?> request) throws IOException {
        JsonNode made = pool.rest().post("/v1/joinTokens", request).ok();
        Files.writeString(joinTokenFile, made.path("token").asText());
    }

    private void createStrayLike(String pod) {
        JsonNode model = api.get(PODS + pod).ok();
        api.create(
                PODS,
                "{metadata: {name: stray, labels: %s}, spec: %s}"
                        .formatted(model.at("/metadata/labels"), model.path("spec")));
    }

    private <T extends AutoCloseable> T closedLater(T resource) {
        toClose.push(resource);
        return resource;
    }

    private void cordon(boolean cordoned) {
        api.patch("/api/v1/nodes/" + name, "spec: {unschedulable: " + cordoned + "}");
    }

    private void awaitOffer(int cpuMillis, int acceleratorMillis) {
        until(
                () -> pool.node(name),
                node -> node.at("/cpuMillis/available").asInt() == cpuMillis
                        && node.at("/acceleratorMillis/available").asInt() == acceleratorMillis);
    }

    /** Waits for it, and fails if there are two. */
    private String podOf(String job) {
        List<String> pods = until(
                () -> api.get(PODS)
                        .ok()
                        .path("items")
                        .valueStream()
                        .map(pod -> pod.path("metadata"))
                        .filter(pod -> pod.path("annotations")
                                .path("tarn.io/job")
                                .asText()
                                .equals(job))
                        .map(pod -> pod.path("name").asText())
                        .toList(),
                found -> !found.isEmpty());
        assertThat(pods).hasSize(1);
        return pods.get(0);
    }

    private String start(String job) {
        String pod = podOf(job);
        kubelet.start(pod);
        until(
                () -> pool.job(job),
                seen -> seen.has("startTime") && !seen.path("state").asText().equals("STARTING"));
        return pod;
    }

    private String succeed(String job) {
        String pod = podOf(job);
        kubelet.exit(pod, 0, "Completed");
        pool.await(job, "SUCCEEDED");
        return pod;
    }
}
