package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class JobsIT {
    private final Installation tarn;
    private final PoolClient local;

    JobsIT(Installation tarn) {
        this.tarn = tarn;
        this.local = tarn.local();
    }

    @Test
    void wordsAndVariablesReachTheProgramAsTheyAre() {
        String output = tarn.tarnWith(
                        Map.of("LC_ALL", "C"),
                        "job",
                        "run",
                        "--pool",
                        "local",
                        "--env",
                        "GREETING=grüß $(dich)",
                        "--",
                        "sh",
                        "-c",
                        "printf '%s|' \"$GREETING\" \"$@\"",
                        "sh",
                        "a b",
                        "",
                        "@x",
                        "${HOME}",
                        "节点")
                .succeeds();
        assertThat(output).isEqualTo("grüß $(dich)|a b||@x|${HOME}|节点|");
    }

    @Test
    void aJobPastItsMemoryLimitIsKilledAndSaysSo() {
        JsonNode enforcement = local.nodes().get(0).path("enforcement");
        assertThat(enforcement.path("message").asText()).contains("limits are");
        assumeTrue(
                enforcement.path("memory").asBoolean(),
                enforcement.path("message").asText());

        String told = tarn.tarn(
                        "job", "run", "--pool", "local", "--memory", "32Mi", "--", "perl", "-e", "vec($x, 2e8, 8) = 1")
                .fails();

        assertThat(told).contains("It was killed for passing its memory limit of 32Mi", "--memory");
    }

    @Test
    void aJobPastItsTimeLimitIsTimedOut() {
        String job = local.submit(Map.of("command", List.of("sleep", "600"), "timeLimit", "1s"));
        assertThat(local.await(job, "TIMED_OUT").path("exitCode").asInt()).isEqualTo(143);
    }

    @Test
    void cancelEndsTheWholeTreeEvenADaemonThatIgnoresTerm() {
        String job = local.submit(
                "sh", "-c", "(setsid sh -c 'trap \"\" TERM; echo $$; while :; do sleep 1; done' &); sleep 600");
        long daemon = Long.parseLong(
                until(() -> local.log(job), log -> log.endsWith("\n")).strip());
        tarn.tarn("job", "cancel", job).succeeds();

        local.await(job, "CANCELLED");
        assertThat(Installation.isRunning(daemon)).isFalse();
    }

    @Test
    void aFolderGoesInAndResultsComeOut() throws IOException {
        tarn.shell("""
                mkdir -p 'my code/data' && cd 'my code'
                printf 'data/\\r\\n*.tmp\\r\\n' > .gitignore
                echo big > data/set; echo scratch > x.tmp
                printf '#!/bin/sh\\nls -A\\nmkdir out\\nhead -c 3000000 /dev/urandom > out/model\\ncksum < out/model > out/sum\\n' > train
                chmod +x train""");
        String job = tarn.tarn("job", "submit", "--pool", "local", "--upload", "my code", "--", "./train")
                .succeeds();
        local.await(job, "SUCCEEDED");
        tarn.tarn("job", "cp", job + ":out", "results").succeeds();

        assertThat(local.log(job).lines()).containsExactlyInAnyOrder(".gitignore", "train");
        assertThat(tarn.shell("cksum < results/model"))
                .isEqualTo(Files.readString(tarn.folder.resolve("results/sum")).strip());
        assertThat(tarn.tarn("job", "cp", job + ":nothing", ".").fails()).contains("nothing");
    }

    @Test
    void filesCanBeFetchedWhileAJobRuns() {
        String job = local.submit("sh", "-c", "echo epoch 1 > progress; echo ready; sleep 600");
        eventually(() -> assertThat(local.log(job)).isEqualTo("ready\n"));
        tarn.tarn("job", "cp", job + ":progress", ".").succeeds();
        local.post("/jobs/" + job + ":cancel", null).ok();

        assertThat(tarn.folder.resolve("progress")).hasContent("epoch 1");
        local.await(job, "CANCELLED");
    }

    @Test
    void aWorkdirMustBeOnSharedStorage() {
        tarn.tarn(
                        "job",
                        "run",
                        "--pool",
                        "local",
                        "--workdir",
                        tarn.shared.toString(),
                        "--",
                        "sh",
                        "-c",
                        "echo done > result")
                .succeeds();
        assertThat(tarn.shared.resolve("result")).hasContent("done");
        assertThat(tarn.tarn("job", "run", "--pool", "local", "--workdir", "/etc", "--", "true")
                        .fails())
                .contains("JOB_NEVER_FITS", "shared");
    }

    @Test
    void aJobCanReadNeitherTheAgentsCredentialNorAnotherPersonsFiles() {
        assumeTrue(tarn.shell("id -u").equals("0"), "Only an agent that is root can isolate jobs");
        String first = local.submit("sh", "-c", "echo mine > notes; id -u; pwd");
        local.await(first, "SUCCEEDED");
        List<String> theirs = local.log(first).lines().toList();
        PoolClient member = local.as(tarn.token("default", "member"));

        String second = member.submit(
                "sh",
                "-c",
                "id -u; cat \"$0/notes\" \"$1\"",
                theirs.get(1),
                tarn.home.resolve("agents/local/identity").toString());
        member.await(second, "FAILED");
        List<String> said = member.log(second).lines().toList();
        assertThat(said.get(0)).isNotIn("0", theirs.get(0));
        assertThat(said.subList(1, said.size())).hasSize(2).allMatch(line -> line.endsWith("Permission denied"));
    }

    @Test
    void oneIdempotencyKeyMakesOneJobAndRefusesAnotherBody() {
        Rest keyed = local.rest().with("Idempotency-Key", UUID.randomUUID().toString());
        Map<String, ?> body = Map.of("name", "keyed", "command", List.of("true"));
        String job = keyed.post(local.path() + "/jobs", body).ok().path("id").asText();

        assertThat(keyed.post(local.path() + "/jobs", body).ok().path("id").asText())
                .isEqualTo(job);
        assertThat(keyed.post(local.path() + "/jobs", Map.of("name", "keyed", "command", List.of("false")))
                        .refusal())
                .isEqualTo("409 IDEMPOTENCY_KEY_REUSED");
        assertThat(Rest.texts(local.get("/jobs").ok().path("jobs"), "name")).containsOnlyOnce("keyed");
    }

    @Test
    void pagingWhileMoreArriveReturnsEachOldJobOnce() throws Exception {
        PoolClient pool = tarn.simulatedPool("default", 1, 1);
        ExecutorService clients = Executors.newFixedThreadPool(16);
        Set<String> old = new HashSet<>();
        for (Future<String> id :
                clients.invokeAll(Collections.<Callable<String>>nCopies(2_500, () -> pool.submit("sleep", "600")))) {
            old.add(id.get());
        }
        clients.shutdown();

        List<String> seen = new ArrayList<>();
        String token = "";
        do {
            JsonNode page = pool.get("/jobs?pageSize=97&pageToken=" + token).ok();
            seen.addAll(Rest.texts(page.path("jobs"), "id"));
            token = page.path("nextPageToken").asText();
            IntStream.range(0, 5).forEach(i -> pool.submit(Map.of("command", List.of("sleep", "600"), "priority", i)));
        } while (!token.isEmpty());

        assertThat(old).hasSize(2_500);
        assertThat(seen).doesNotHaveDuplicates();
        assertThat(Set.copyOf(seen).containsAll(old)).isTrue();
        pool.delete();
    }

    @Test
    void oneTraceIdFollowsAJobThroughTheLogsOfEveryProcessThatHandlesIt() {
        String trace = UUID.randomUUID().toString().replace("-", "");
        local.rest()
                .with("traceparent", "00-" + trace + "-00f067aa0ba902b7-01")
                .post(local.path() + "/jobs", Map.of("command", List.of("true")))
                .ok();

        for (String process : List.of("gateway", "job-service", "node-service", "event-service")) {
            eventually(() -> assertThat(Files.readAllLines(tarn.home.resolve("logs/" + process + ".log")).stream()
                            .filter(line -> line.contains(trace)))
                    .as(process)
                    .isNotEmpty()
                    .allMatch(
                            line -> Rest.parse(line).at("/mdc/traceId").asText().equals(trace)));
        }
    }

    @Test
    void badInputIs400AndARuleIs409() {
        assertThat(local.post("/jobs", Map.of()).refusal()).isEqualTo("400 INVALID_ARGUMENT");
        assertThat(local.post("/jobs", Map.of("command", List.of("true"), "resources", Map.of("cpu", "100000")))
                        .refusal())
                .isEqualTo("409 JOB_NEVER_FITS");
        assertThat(local.get("/jobs?pageSize=1001").refusal()).isEqualTo("400 LIMIT_EXCEEDED");
        assertThat(local.get("/jobs/nothing").refusal()).isEqualTo("404 NOT_FOUND");
    }
}
