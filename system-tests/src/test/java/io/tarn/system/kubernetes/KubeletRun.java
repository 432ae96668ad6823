package io.tarn.system.kubernetes;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.system.kubernetes.PlayedKubelet.PODS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.faults.nemesis.Link;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.KubernetesApi;
import io.tarn.system.harness.PoolClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Jobs under a real kubelet and containerd. It needs root, and runs only when named: see docs/reference/kubernetes.md. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KubeletRun {
    private final String name = TestServers.uniqueName("kubelet");
    /** Not the shared one, whose provisioner would be asked to install the node's system at a reset. */
    private final Installation tarn = new Installation(Map.of());

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private PoolClient pool;
    private KubernetesApi api;
    private Link link;
    private Path kubeconfig;
    private Command agent;
    private String node;

    @BeforeAll
    void rentTheNode() throws Exception {
        toClose.push(tarn);
        tarn.up();
        pool = new PoolClient(tarn.admin(), name, name);
        api = new KubernetesApi(tarn.folder);
        toClose.push(api);
        api.apply(Files.readString(Installation.CHECKOUT.resolve("deploy/kubernetes/agent-rights.yaml")));
        api.create("/api/v1/namespaces/tarn-jobs/serviceaccounts", "metadata: {name: default}");
        Command kubelet = new Command(
                List.of(
                        Installation.CHECKOUT
                                .resolve("system-tests/confined-kubelet")
                                .toString(),
                        api.adminKubeconfig().toString(),
                        Integer.toString(api.port),
                        Integer.toString(Installation.freePort())),
                Map.of(),
                Files.createTempDirectory(Installation.CHECKOUT.resolve("system-tests/target"), "kubelet"));
        toClose.push(kubelet);
        link = new Link(api.port);
        toClose.push(link);
        kubeconfig = api.kubeconfig(link.port(), api.tokenOf("tarn-agent", "tarn-agent"));
        startAgent();
        pool.rest().post("/v1/projects", Map.of("name", name)).ok();
        eventually(() -> assertThat(pool.rest().get("/v1/flavors/" + name).status())
                .as(() -> kubelet.err() + agent.err())
                .isEqualTo(200));
        node = pool.create(name, 1).awaitNodes(1).get(0);
    }

    @AfterAll
    void stopEverything() throws Exception {
        try {
            pool.delete();
        } finally {
            for (AutoCloseable each : toClose) {
                each.close();
            }
        }
    }

    @Test
    void aJobRunsUnprivilegedWithItsWordsAsTheyWere() {
        String script = """
                id -u; grep -E '^(CapEff|NoNewPrivs|Seccomp):' /proc/self/status
                touch here "$HOME/there" && pwd
                test -e /var/run/secrets || echo no token
                printf '%s|%s' "$1" "$PRICE"; exit 7
                """;
        String job = submit(Map.of(
                "script",
                "#!/bin/sh\n" + script,
                "command",
                List.of("$(HOME)"),
                "environment",
                Map.of("PRICE", "$$ é")));

        assertThat(pool.await(job, "FAILED").path("exitCode").asInt()).isEqualTo(7);
        awaitLog(
                job,
                "40000\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n/tarn/work\nno token\n$(HOME)|$$ é");
    }

    @Test
    void aJobRunsInTheImageThatItNames() {
        String script = "echo $IMAGE_NAME";
        String own = submit(Map.of("command", List.of("sh", "-c", script), "image", "images.invalid/other:1"));
        String usual = shell(script);

        awaitLog(own, "other\n");
        awaitLog(usual, "busybox\n");
        pool.await(own, "SUCCEEDED");
        pool.await(usual, "SUCCEEDED");
    }

    @Test
    void aCancelAndATimeLimitSendTerm() {
        String cancelled = shell("trap 'echo bye; exit 0' TERM; echo up; sleep 600 & wait");
        String late = submit(Map.of("command", List.of("sleep", "600"), "timeLimit", "2s"));
        awaitLog(cancelled, "up\n");
        pool.cancel(cancelled);

        pool.await(cancelled, "CANCELLED");
        awaitLog(cancelled, "up\nbye\n");
        assertThat(pool.await(late, "TIMED_OUT").path("exitCode").asInt()).isEqualTo(143);
    }

    @Test
    void failuresSayWhy() {
        String missing = submit(Map.of("command", List.of("no-such-program")));
        String greedy = shell("sleep 1; exec dd if=/dev/zero of=/dev/null bs=300M count=1");

        assertThat(pool.await(missing, "FAILED").path("message").asText()).contains("no-such-program", "not found");
        JsonNode killed = pool.await(greedy, "FAILED");
        assertThat(killed.path("exitCode").asInt()).isEqualTo(137);
        assertThat(killed.path("message").asText()).contains("memory limit");
    }

    @Test
    void anEvictedJobRunsAgain() {
        String job = shell("trap 'exit 0' TERM; echo up; sleep 600 & wait");
        awaitLog(job, "up\n");
        String pod = api.get(PODS).ok().at("/items/0/metadata/name").asText();

        api.create(PODS + pod + "/eviction", "{apiVersion: policy/v1, kind: Eviction, metadata: {name: " + pod + "}}");

        pool.awaitSecondRun(job);
        pool.cancel(job);
        pool.await(job, "CANCELLED");
    }

    @Test
    void aLogIsWholeAcrossTheAgentsDeath() {
        String job = shell("for n in $(seq 0 99); do seq ${n}001 ${n}999; sleep 0.1; done");
        eventually(() -> assertThat(pool.log(job)).contains("\n999\n"));

        ProcessHandle.of(agent.pid()).orElseThrow().destroyForcibly();
        agent.exitCode();
        startAgent();

        assertThat(pool.await(job, "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
        awaitLog(
                job,
                IntStream.range(0, 100_000)
                        .filter(number -> number % 1000 != 0)
                        .mapToObj(number -> number + "\n")
                        .collect(joining()));
    }

    @Test
    void withoutTheApiTheNodeIsAbnormalAndARunWhosePodWasAskedForInVainIsNotAskedForAgain() {
        link.cut();
        String job = shell("echo once");
        assertThat(pool.awaitNode(node, "ABNORMAL").path("comment").asText()).contains("cannot reach");
        link.mend();

        assertThat(pool.await(job, "SUCCEEDED").path("runs").asInt()).isEqualTo(2);
        awaitLog(job, "once\n");
    }

    @Test
    void aForcedResetDeletesThePodAndItsJobRunsAgain() {
        String job = shell("echo up; exec sleep 600");
        awaitLog(job, "up\n");

        pool.post("/nodes:reset", Map.of("nodes", List.of(node), "force", true)).ok();

        pool.awaitOperation(pool.operations().get(0).path("id").asText(), "SUCCEEDED");
        pool.awaitSecondRun(job);
        assertThat(api.get(PODS).ok().path("items")).hasSize(1);
        pool.cancel(job);
        pool.await(job, "CANCELLED");
    }

    private void startAgent() {
        agent = tarn.tarn(
                "agent",
                "kubernetes",
                "--kubeconfig=" + kubeconfig,
                "--image=images.invalid/busybox:1",
                "--flavor=" + name);
        toClose.push(agent);
    }

    private String shell(String script) {
        return submit(Map.of("command", List.of("sh", "-c", script)));
    }

    private String submit(Map<String, Object> fields) {
        Map<String, Object> job = new HashMap<>(fields);
        job.put("resources", Map.of("cpu", "500m", "memory", "64Mi"));
        return pool.submit(job);
    }

    private void awaitLog(String job, String log) {
        eventually(() -> assertThat(pool.log(job)).isEqualTo(log));
    }
}
