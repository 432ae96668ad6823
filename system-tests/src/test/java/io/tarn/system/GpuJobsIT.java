package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** What real processes are told, on two agents whose nvidia-smi is a script that lists two GPUs. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GpuJobsIT {
    private static final String NVIDIA_SMI = """
            #!/bin/sh
            echo '<nvidia_smi_log><driver_version>550.54</driver_version>
              <gpu><product_name>MODEL</product_name><uuid>GPU-NODE-0</uuid></gpu>
              <gpu><product_name>MODEL</product_name><uuid>GPU-NODE-1</uuid></gpu>
            </nvidia_smi_log>'
            """;

    private final String name = TestServers.uniqueName("gpu");
    private final String a100 = name + "-a100";
    private final String t4 = name + "-t4";
    private final List<Command> agents = new ArrayList<>();
    private final Installation tarn;
    private final PoolClient pool;

    GpuJobsIT(Installation tarn) {
        this.tarn = tarn;
        this.pool = new PoolClient(tarn.admin(), "default", name);
    }

    @BeforeAll
    void rentTwoMachines() {
        startAgent(a100, "NVIDIA A100-SXM4-80GB");
        startAgent(t4, "Tesla T4");
        until(() -> pool.rest().get("/v1/flavors/" + name).status(), status -> status == 200);
        pool.create(name, 2);
    }

    private void startAgent(String node, String model) {
        String program = tarn.folder.resolve(node + "-smi").toString();
        tarn.shell(
                "printf %s \"$2\" > \"$1\" && chmod +x \"$1\"",
                program, NVIDIA_SMI.replace("MODEL", model).replace("NODE", node));
        agents.add(tarn.agent(
                "--name", node, "--flavor", name, "--cpus", "16", "--memory", "128Gi", "--nvidia-smi", program));
    }

    @AfterEach
    void emptyThePool() {
        String unfinished = "/jobs?state=queued&state=starting&state=running&state=stopping";
        Rest.texts(pool.get(unfinished).ok().path("jobs"), "id")
                .forEach(id -> pool.post("/jobs/" + id + ":cancel", null));
        eventually(() -> assertThat(pool.get(unfinished).ok().path("jobs")).isEmpty());
    }

    @AfterAll
    void stopTheAgents() {
        try {
            pool.delete();
        } finally {
            agents.forEach(Command::close);
        }
    }

    @Test
    void halvesShareADeviceAndAJobThatWaitsForOneModelHoldsUpNoOther() {
        String half = devicesSeenBy(gpuJob("0.5", "a100"));
        assertThat(half).matches("GPU-" + a100 + "-([01]) \\1");
        assertThat(devicesSeenBy(gpuJob("0.5", "a100"))).isEqualTo(half);
        assertThat(devicesSeenBy(gpuJob("1", "A100 80GB"))).contains(a100).isNotEqualTo(half);

        String blocked = gpuJob("0.25", "a100");
        String other = gpuJob("2", "t4");

        assertThat(devicesSeenBy(other)).isEqualTo("GPU-" + t4 + "-0,GPU-" + t4 + "-1 0,1");
        assertThat(Rest.texts(pool.job(other).at("/ranks/0/accelerators"), "uuid"))
                .containsExactly("GPU-" + t4 + "-0", "GPU-" + t4 + "-1");
        assertThat(pool.awaitWaitCause(blocked, "ACCELERATORS")
                        .path("waitReason")
                        .asText())
                .contains("0.25", "a100");
        assertThat(pool.node(a100).at("/acceleratorMillis/used").asInt()).isEqualTo(2000);
        assertThat(pool.post("/jobs", request("1", "h100")).refusal()).isEqualTo("409 JOB_NEVER_FITS");
    }

    @Test
    void aTwoNodeJobsRanksMeetAndLosingOneNodeRequeuesBoth() {
        String job = pool.submit(Map.of("nodeCount", 2, "resources", Map.of("gpu", "2"), "script", """
                        #!/usr/bin/env perl
                        use IO::Socket::INET;
                        $| = 1;
                        my %at = (LocalAddr => $ENV{MASTER_ADDR}, LocalPort => $ENV{MASTER_PORT}, Listen => 1, ReuseAddr => 1);
                        my $peer = $ENV{RANK} == 0 && IO::Socket::INET->new(%at)->accept;
                        select(undef, undef, undef, 0.05) until $peer ||= IO::Socket::INET->new("$ENV{MASTER_ADDR}:$ENV{MASTER_PORT}");
                        print $peer "$ENV{TARN_NODE}\\n";
                        print "$$ @ENV{qw(NODE_RANK WORLD_SIZE PET_NNODES PET_NPROC_PER_NODE)} met ", scalar <$peer>;
                        sleep 600;
                        """));
        JsonNode nodes = pool.await(job, "RUNNING").path("nodes");
        String first = lines(job, 0, 1).get(0);

        assertThat(first).endsWith(" 0 2 2 2 met " + nodes.get(1).asText());
        assertThat(lines(job, 1, 1).get(0))
                .endsWith(" 1 2 2 2 met " + nodes.get(0).asText());

        Map<String, ?> second = Map.of("nodes", List.of(nodes.get(1).asText()));
        String drain = pool.post("/nodes:drain", Map.of("nodes", second.get("nodes"), "force", true))
                .ok()
                .path("id")
                .asText();

        pool.awaitWaitCause(job, "NODE_COUNT");
        assertThat(Installation.isRunning(Long.parseLong(first.split(" ", -1)[0])))
                .isFalse();
        assertThat(pool.node(nodes.get(0).asText()).path("condition").asText()).isEqualTo("IDLE");

        pool.awaitOperation(drain, "SUCCEEDED");
        pool.post("/nodes:resume", second).ok();

        assertThat(pool.awaitSecondRun(job).path("requeues").asInt()).isEqualTo(1);
        assertThat(lines(job, 1, 2).get(1)).contains(" 1 2 2 2 met ");
    }

    @Test
    void anSbatchScriptFromWindowsRunsAsItIs() throws IOException {
        Command submit = submitWithCrlf("train.sbatch", """
                #!/bin/bash
                #SBATCH -J train          # a comment
                #SBATCH --time=3-00:00:00
                #SBATCH --gres=gpu:a100:2
                #SBATCH --mem 8000M
                #SBATCH --ntasks-per-node=2
                #SBATCH -c 3
                #SBATCH --mail-type=END
                echo "$SLURM_JOB_NAME $SLURM_JOB_NODELIST $SLURM_CPUS_PER_TASK $SLURM_MEM_PER_NODE $CUDA_VISIBLE_DEVICES"
                srun sh -c 'echo task $SLURM_PROCID of $SLURM_NTASKS' | sort
                """);
        String id = submit.succeeds();
        JsonNode job = pool.await(id, "SUCCEEDED");

        assertThat(submit.err()).contains("--mail-type");
        assertThat(job.path("timeLimit").asText()).isEqualTo("259200s");
        assertThat(job.at("/resources/cpu").asText()).isEqualTo("6");
        assertThat(lines(id, 0, 3))
                .containsExactly(
                        "train %1$s 3 8000 GPU-%1$s-0,GPU-%1$s-1".formatted(a100), "task 0 of 2", "task 1 of 2");
    }

    @Test
    void aPbsScriptFromWindowsRunsAsItIs() throws IOException {
        String id = submitWithCrlf("train.pbs", """
                        #!/bin/bash
                        #PBS -N fold
                        #PBS -l select=2:ncpus=16:ngpus=2:mem=64gb,walltime=15:00:00
                        cd "$PBS_O_WORKDIR" || exit 1
                        echo "$PBS_JOBID $PBS_JOBNAME $NCPUS" $(sort -u "$PBS_NODEFILE") > said
                        cat said
                        """).succeeds();
        JsonNode job = pool.await(id, "SUCCEEDED");

        assertThat(job.path("timeLimit").asText()).isEqualTo("54000s");
        assertThat(job.at("/resources/memory").asText()).isEqualTo("64Gi");
        assertThat(tarn.tarn("job", "logs", id, "--rank", "1").succeeds())
                .isEqualTo(String.join(" ", id, "fold", "16", a100, t4));
    }

    private Command submitWithCrlf(String file, String script) throws IOException {
        Files.writeString(tarn.folder.resolve(file), script.replace("\n", "\r\n"));
        return tarn.tarn("job", "submit", "--pool", name, file);
    }

    private String gpuJob(String amount, String model) {
        return pool.submit(request(amount, model));
    }

    private static Map<String, ?> request(String amount, String model) {
        return Map.of(
                "command",
                List.of("sh", "-c", "echo $CUDA_VISIBLE_DEVICES $ASCEND_RT_VISIBLE_DEVICES; exec sleep 600"),
                "resources",
                Map.of("gpu", amount, "gpuModels", List.of(model)));
    }

    private String devicesSeenBy(String job) {
        return lines(job, 0, 1).get(0);
    }

    private List<String> lines(String job, int rank, int count) {
        return until(
                        () -> pool.log(job, rank),
                        log -> log.endsWith("\n") && log.lines().count() == count)
                .lines()
                .toList();
    }
}
