package io.tarn.job.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.BatchSystem;
import io.tarn.job.runs.ExampleRun.Ended;
import io.tarn.scheduler.model.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the bootstrap and the Slurm stand-ins with the system's own shell. */
class ScriptsTest {
    private final ExampleRun job = new ExampleRun();

    @TempDir
    Path folder;

    @Test
    void aScriptWithNoInterpreterRunsInBashWithItsArgumentsAndLeavesNoLitter() throws Exception {
        job.request
                .setScript("[[ -n $BASH ]] && printf '[%s]' \"$@\"; ls -A; env | grep TARN_SCRIPT; exit 7")
                .addAllCommand(List.of("$HOME; `id`", "", "-x"));

        assertThat(job.run(0, folder)).isEqualTo(new Ended(7, "[$HOME; `id`][][-x]"));
    }

    @Test
    void aMegabyteOfAnyTextReachesItsInterpreterWhole() throws Exception {
        String script = "#! /bin/cat\n" + "$(exit 1) `x` '\"\\n %s *\n\n".repeat(40_000);
        job.request.setScript(script);

        assertThat(job.run(0, folder)).isEqualTo(new Ended(0, script));
    }

    @Test
    void aScriptSavedOnWindowsRunsWithItsInterpretersOption() throws Exception {
        job.request.setScript("#!/bin/sh -e \r\necho one\r\nfalse\r\necho two\r\n");

        assertThat(job.run(0, folder)).isEqualTo(new Ended(1, "one\n"));
    }

    @Test
    void aMissingInterpreterIsNamed() throws Exception {
        job.request.setScript("#!/opt/none/python\n");

        Ended ended = job.run(0, folder);

        assertThat(ended.exitCode()).isEqualTo(127);
        assertThat(ended.output()).contains("/opt/none/python");
    }

    @Test
    void aPbsJobHasItsFolderAndAFileOfItsNodes() throws Exception {
        job.addresses = List.of("10.0.0.1", "10.0.0.2");
        job.request
                .setBatchSystem(BatchSystem.PBS)
                .putEnvironment("PBS_NUM_PPN", "2")
                .addAllCommand(List.of("sh", "-c", "echo $PBS_JOBID $PBS_NP $PBS_O_WORKDIR $(cat $PBS_NODEFILE)"));

        assertThat(job.run(1, folder).output())
                .isEqualTo("job 4 " + folder.toRealPath().resolve("work") + " n0 n0 n1 n1\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "                                 | 0/0/4 1/1/4       | 2/0/4 3/1/4",
                "-u --ntasks-per-node=1           | 0/0/2             | 1/0/2",
                "-n 5 -c2                         | 0/0/5 1/1/5 2/2/5 | 3/0/5 4/1/5",
                "-n1                              | 0/0/1             | ''",
                "--nodes 1                        | 0/0/2 1/1/2       | ''",
                "--nodes=1 --ntasks=1 -w 10.0.0.2 | ''                | 0/0/1",
                "-w n1,n0 -n2 --                  | 1/0/2             | 0/0/2"
            })
    void srunStartsThisNodesShareOfTheTasks(String options, String first, String second) throws Exception {
        slurm("echo $(srun " + (options == null ? "" : options)
                + " sh -c '[ $RANK/$WORLD_SIZE = $SLURM_PROCID/$SLURM_NTASKS ]"
                + " && echo $SLURM_PROCID/$SLURM_LOCALID/$SLURM_NTASKS' | sort)");

        assertThat(job.run(0, folder)).isEqualTo(new Ended(0, first + "\n"));
        assertThat(job.run(1, folder)).isEqualTo(new Ended(0, second + "\n"));
    }

    @Test
    void srunEndsWithItsWorstTaskAndNamesWhatItIgnoresOrCannotDo() throws Exception {
        slurm("srun --mpi pmix sh -c 'exit $((3 - SLURM_LOCALID))'; echo $?; srun -n x true; srun -w n9 true");

        assertThat(job.run(0, folder))
                .isEqualTo(
                        new Ended(
                                1,
                                "srun: Tarn's srun ignores --mpi\n3\nsrun: 'x' is not a count from 1\nn9 is not a node of this job\n"));
    }

    @Test
    void srunSharesGpusOutAmongTasksWhenAskedTo() throws Exception {
        job.devices = List.of(new Device(0, "GPU-a", ""), new Device(1, "GPU-b", ""));
        slurm("srun --gpus-per-task=1 sh -c 'echo $SLURM_LOCALID $CUDA_VISIBLE_DEVICES' | sort");

        assertThat(job.run(1, folder).output()).isEqualTo("0 GPU-a\n1 GPU-b\n");
    }

    @Test
    void everyNodeFindsTheFirstNodesAddressInTheUsualWay() throws Exception {
        slurm("""
                nodes=( $(scontrol show hostnames $SLURM_JOB_NODELIST) )
                echo $SLURM_NODELIST ${nodes[@]} $(srun --nodes=1 --ntasks=1 -w "${nodes[0]}" hostname --ip-address)
                """);

        assertThat(job.run(1, folder)).isEqualTo(new Ended(0, "n0,n1 10.0.0.1 10.0.0.2 10.0.0.1\n"));
    }

    @Test
    void scontrolShowsThisJobAndNoOther() throws Exception {
        job.request.setName("fit");
        slurm("scontrol show job $SLURM_JOB_ID && ! scontrol show job 1");

        Ended ended = job.run(0, folder);

        assertThat(ended.exitCode()).isZero();
        assertThat(ended.output())
                .containsOnlyOnce("JobId=" + job.variables(0).get("SLURM_JOB_ID") + " JobName=fit\n")
                .contains("NodeList=n0,n1\n", "NumNodes=2\n", "shows only this job");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/sh", "#!/bin/bash", "#!/bin/bash -l"})
    void theStandInsComeBeforeAnySlurmThatTheNodeHas(String firstLine) throws Exception {
        install("srun", "sbatch");
        slurm(firstLine + "\n[ \"$(command -v srun)\" = \"$TARN_TOOLS/srun\" ]");

        assertThat(job.run(0, folder).exitCode()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/sh", "#!/bin/bash", "#!/bin/bash -l"})
    void aUsersOwnSrunComesBeforeTheStandIn(String firstLine) throws Exception {
        install("srun");
        slurm(firstLine + "\nsrun; bash -c srun");

        assertThat(job.run(0, folder).output()).endsWith("installed\ninstalled\n");
    }

    /** At the head of the job's PATH, and of a login shell's. */
    private void install(String... programs) throws IOException {
        Path bin = Files.createDirectory(folder.resolve("bin"));
        for (String program : programs) {
            Files.setPosixFilePermissions(
                    Files.writeString(bin.resolve(program), "#!/bin/sh\necho installed\n"),
                    PosixFilePermissions.fromString("rwx------"));
        }
        Files.writeString(folder.resolve(".bash_profile"), "PATH=$HOME/bin:$PATH\n");
    }

    private void slurm(String script) {
        job.addresses = List.of("10.0.0.1", "10.0.0.2");
        job.request
                .setBatchSystem(BatchSystem.SLURM)
                .putEnvironment("SLURM_NTASKS_PER_NODE", "2")
                .setScript(script);
    }
}
