package io.tarn.job.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.BatchSystem;
import io.tarn.scheduler.model.Device;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunSpecsTest {
    private final ExampleRun job = new ExampleRun();

    @Test
    void aRankOfAGangGetsWhatTorchrunReads() {
        job.addresses = List.of("10.0.0.1", "10.0.0.2");
        job.devices = List.of(new Device(2, "GPU-c", "A100"), new Device(3, "GPU-d", "A100"));
        job.request.addCommand("sleep").addCommand("5");

        assertThat(job.variables(1))
                .containsAllEntriesOf(Map.of(
                        "PET_MASTER_ADDR", "10.0.0.1",
                        "PET_MASTER_PORT", "20123",
                        "PET_NNODES", "2",
                        "PET_NODE_RANK", "1",
                        "PET_NPROC_PER_NODE", "2",
                        "MASTER_ADDR", "10.0.0.1",
                        "RANK", "1",
                        "WORLD_SIZE", "2",
                        "TARN_RANK", "1",
                        "TARN_NODES", "n0,n1"));
        assertThat(job.spec(1).getRank()).isEqualTo(1);
        assertThat(job.spec(1).getAcceleratorIndexesList()).containsExactly(2, 3);
        assertThat(job.spec(1).getAcceleratorUuidsList()).containsExactly("GPU-c", "GPU-d");
        assertThat(job.spec(1).getCommandList()).containsExactly("sleep", "5");
    }

    @Test
    void aPlainJobIsNotTakenForOneOfManyOrForABatchJob() {
        job.devices = List.of(new Device(0, "", "A100"));

        assertThat(job.variables(0).keySet())
                .noneMatch(name -> name.matches("RANK|WORLD_SIZE|(SLURM|PBS|TARN_ARRAY).*"));
        assertThat(job.spec(0).getAcceleratorUuidsList()).isEmpty();
    }

    @Test
    void nodesOnOneHostMeetOnLoopbackAndOneWithNoAddressByName() {
        job.addresses = List.of("10.0.0.1", "10.0.0.1");
        assertThat(job.variables(1)).containsEntry("MASTER_ADDR", "127.0.0.1");
        job.addresses = List.of("", "");
        assertThat(job.variables(1)).containsEntry("MASTER_ADDR", "n0");
    }

    @Test
    void theRequestsOwnVariablesWinAndReachTorchrun() {
        job.request.putEnvironment("MASTER_PORT", "1234").putEnvironment("SLURM_JOB_NAME", "bash");
        job.request.setBatchSystem(BatchSystem.SLURM);

        assertThat(job.variables(0))
                .containsAllEntriesOf(
                        Map.of("MASTER_PORT", "1234", "PET_MASTER_PORT", "1234", "SLURM_JOB_NAME", "bash"));
    }

    @Test
    void slurmTasksShareTheirArraysNumberAndEachHasItsOwn() {
        job.request.setBatchSystem(BatchSystem.SLURM).getArrayBuilder().setIndexes("0-15:5,7");
        job.arrayId = "array";
        Map<String, String> first = job.variables(0);
        job.arrayIndex = 7;

        assertThat(job.variables(0))
                .containsAllEntriesOf(Map.of(
                        "TARN_ARRAY_ID", "array",
                        "TARN_ARRAY_INDEX", "7",
                        "SLURM_ARRAY_TASK_ID", "7",
                        "SLURM_ARRAY_JOB_ID", first.get("SLURM_ARRAY_JOB_ID"),
                        "SLURM_MEM_PER_NODE", "2048"))
                .doesNotContainKeys("SLURM_NTASKS", "PBS_JOBID");
        assertThat(job.variables(0).get("SLURM_JOB_ID")).containsOnlyDigits().isNotEqualTo(first.get("SLURM_JOB_ID"));
    }

    @Test
    void noPartOfAScriptSplitsACharacterOrIsTooLongForLinux() {
        String script = "a" + "😀模".repeat(100_000);
        job.request.setScript(script);

        Map<String, String> variables = job.variables(0);
        StringBuilder whole = new StringBuilder();
        for (int part = 0; variables.containsKey("TARN_SCRIPT_" + part); part++) {
            byte[] sent = variables.get("TARN_SCRIPT_" + part).getBytes(UTF_8);
            assertThat(sent.length).isLessThan(120_000);
            whole.append(new String(sent, UTF_8));
        }
        assertThat(whole.toString()).isEqualTo(script);
    }

    @Test
    void noTwoJobsOnANodeHaveOnePortUntilItIsReleased() {
        Ports ports = new Ports();
        Set<Integer> taken = new HashSet<>();
        for (long sequence = 0; sequence < 1_000 * 4_500; sequence += 4_500) {
            assertThat(taken.add(ports.take("pool", sequence, "node"))).isTrue();
        }
        int first = new Ports().take("pool", 0, "node");

        ports.release("node", first);

        assertThat(ports.take("pool", 0, "node")).isEqualTo(first);
        assertThat(taken).allMatch(port -> port >= 20_000 && port < 29_000);
    }
}
