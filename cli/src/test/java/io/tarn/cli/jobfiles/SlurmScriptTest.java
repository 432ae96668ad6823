package io.tarn.cli.jobfiles;

import static io.tarn.cli.jobfiles.Scripts.dependencies;
import static io.tarn.cli.jobfiles.Scripts.parse;
import static io.tarn.cli.jobfiles.Scripts.script;
import static io.tarn.cli.jobfiles.Scripts.size;
import static io.tarn.cli.jobfiles.Scripts.slurm;
import static io.tarn.cli.jobfiles.Scripts.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.SubmitJobRequest;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmScriptTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--cpus-per-task=4",
                "--cpus-per-task 4",
                "--cpus-per-t=4",
                "-c 4",
                "-c4",
                "\t-c\t4  ",
                "-c \"4\"",
                "--cpus-per-task='4'",
                "-c 4 # it's -c 8 on the \"big nodes",
                "-c 4#cores",
                "-c 2 ; -c 4",
                "-N 1 -c 4"
            })
    void everySpellingOfAnOption(String directives) {
        JobFile file = slurm(directives);

        assertThat(size(file)).isEqualTo("1 4 - -");
        assertThat(file.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "90,5400",
        "30:15,1815",
        "1:02:03,3723",
        "168:0:00,604800",
        "3-0,259200",
        "1-12,129600",
        "1-2:30,95400",
        "3-00:00:00,259200",
        "0-00:90:00,5400"
    })
    void times(String time, long seconds) {
        assertThat(slurm("--time=" + time).request().getTimeLimit().getSeconds())
                .isEqualTo(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "00:00:00", "UNLIMITED", "infinite", "-1"})
    void noTimeLimit(String time) {
        assertThat(slurm("-t 5 ; -t " + time).request().hasTimeLimit()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --mem=8000                                              | 1 - 8000Mi -
            --mem=8000M                                             | 1 - 8000Mi -
            --mem 64g                                               | 1 - 64Gi -
            --mem=2GB                                               | 1 - 2Gi -
            --mem=1T                                                | 1 - 1Ti -
            --mem=2048K                                             | 1 - 2Mi -
            -n 10 ; --mem-per-cpu=1024                              | 1 10 10Gi -
            --mem-per-cpu=2G ; -n 2 ; -c 3                          | 1 6 12Gi -
            --gres=gpu:2 ; --mem-per-gpu=16G ; --cpus-per-gpu=6     | 1 12 32Gi 2
            --gres=gpu                                              | 1 - - 1
            --gres=gpu:a100                                         | 1 - - 1 a100
            --gres=gpu:a100:2                                       | 1 - - 2 a100
            --gres gpu:3090:2                                       | 1 - - 2 3090
            --gres=gpu:2080ti                                       | 1 - - 1 2080ti
            --gres=gpu:rtx_4080:2                                   | 1 - - 2 rtx_4080
            --gres=gpu:a100:0                                       | 1 - - -
            --gres=npu:8                                            | 1 - - 8
            -N 2 ; --gres=gpu:4 ; --mem=1G                          | 2 - 1Gi 4
            -N 2 ; -G 8                                             | 2 - - 4
            -N 2 ; --gpus=h100:8                                    | 2 - - 4 h100
            --gpus=16 ; --gpus-per-node=8                           | 2 - - 8
            -N 2 ; --ntasks-per-node=4 ; --gpus-per-task=1 ; -c 6   | 2 24 - 4
            -n 16 ; --ntasks-per-node=8                             | 2 8 - -
            -n 7 ; -N 3                                             | 3 3 - -
            -n 2 ; -N 1 ; --ntasks-per-node=8                       | 1 2 - -
            --nodes=2-4                                             | 2 - - -
            --nodes=1-4 ; -n 24 ; --tasks-per-node=8                | 3 8 - -
            --mincpus=10 ; -n 2                                     | 1 10 - -
            --nodelist= ; --dependency=                             | 1 - - -
            -w gpu[01-03]                                           | 3 - - -
            """)
    void sizesOfEachNode(String directives, String expected) {
        JobFile file = slurm(directives);

        assertThat(size(file)).isEqualTo(expected);
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void theOtherOptions() {
        JobFile file = slurm(
                "-J 'my job' ; -p GPU,cpu ; -a 1-9:2%3 ; -H --no-requeue --exclusive ; --nice=20 ; -D runs/.."
                        + "/a ; -N 1 -w n[08-10],x ; -d afterok:a1:b2,afternotok:c3_4,afterany:d4 ; --export=NONE,HERE,A=b=c");

        SubmitJobRequest request = file.request();
        assertThat(request.getName()).isEqualTo("my job");
        assertThat(file.queues()).containsExactly("gpu", "cpu");
        assertThat(request.getArray().getIndexes()).isEqualTo("1-9:2");
        assertThat(request.getArray().getMaxRunning()).isEqualTo(3);
        assertThat(request.getHold()).isTrue();
        assertThat(request.getExclusive()).isTrue();
        assertThat(request.hasMaxRequeues()).isTrue();
        assertThat(request.getMaxRequeues()).isZero();
        assertThat(request.getPriority()).isEqualTo(-20);
        assertThat(request.getWorkdir()).isEqualTo("/home/ada/a");
        assertThat(request.getAskedNodesList()).containsExactly("n08", "n09", "n10", "x");
        assertThat(dependencies(file)).containsExactly("SUCCESS a1", "SUCCESS b2", "FAILURE c3_4", "ANY d4");
        assertThat(request.getEnvironmentMap()).containsEntry("HERE", "there").containsEntry("A", "b=c");
        assertThat(request.getBatchSystem()).isEqualTo(BatchSystem.SLURM);
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void variablesThatOnlyTheDirectivesAndTheSubmitterTell() {
        assertThat(slurm("-N 3 -n 7 -c 2 ; --mem-per-cpu=1G ; --array=0-15:4")
                        .request()
                        .getEnvironmentMap())
                .isEqualTo(Map.of(
                        "SLURM_NTASKS", "7",
                        "SLURM_NPROCS", "7",
                        "SLURM_TASKS_PER_NODE", "3,2(x2)",
                        "SLURM_CPUS_PER_TASK", "2",
                        "SLURM_MEM_PER_CPU", "1024",
                        "SLURM_ARRAY_TASK_COUNT", "4",
                        "SLURM_ARRAY_TASK_MIN", "0",
                        "SLURM_ARRAY_TASK_MAX", "12",
                        "SLURM_ARRAY_TASK_STEP", "4",
                        "SLURM_SUBMIT_HOST", "login1"));
    }

    @Test
    void theCommandLinesAmountsCountInWhatIsWorkedOut() {
        JobFile file = JobFiles.parse(
                "job.sh",
                script("#SBATCH", "-N 1 -c 2 --gpus=8 --mem-per-cpu=1G"),
                Scripts.submitter(OptionalInt.of(4), OptionalInt.of(6)));

        assertThat(size(file)).isEqualTo("4 6 6Gi 2");
        assertThat(file.request().getEnvironmentMap()).containsEntry("SLURM_CPUS_PER_TASK", "6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --mail-type=END,FAIL          | --mail-type has no equivalent
            --mail-user ada@example.org   | --mail-user has no equivalent
            -A lab                        | -A (--account) has no equivalent
            -o %x_%A_%a.out               | -o (--output) has no equivalent
            --constraint="a100&ib"        | --gpu-model
            --job_name=x                  | --job_name has no equivalent
            --gres=gpu:1,lscratch:20      | --gres=lscratch:20 has no equivalent
            --export=ALL                  | --export=ALL has no equivalent
            --export=ABSENT               | 'ABSENT', which is not set here
            --exclusive=user              | --exclusive=user has no equivalent
            -d singleton                  | --dependency=singleton has no equivalent
            -d afterok:a?afterok:b        | The job will not wait
            --mem=0                       | so the job is exclusive
            --mem=1G --mem-per-cpu=2G     | --mem is ignored
            -N 2 -G 3                     | each gets 2 GPUs
            -N 4 -n 2                     | --nodes is lowered to 2
            -N 2 -w a                     | --nodelist is ignored
            """)
    void whatIsNotHonouredIsNamed(String directive, String warning) {
        assertThat(warnings(slurm("-t 5 ; " + directive)))
                .singleElement()
                .asString()
                .startsWith("3: ")
                .contains(warning);
    }

    @Test
    void anIgnoredOptionDoesNotHideTheNext() {
        assertThat(size(slurm("--qos high -o out.log --mail-type=ALL -c 3"))).isEqualTo("1 3 - -");
    }

    @Test
    void onlyOpeningLinesCountAsInSbatch() {
        JobFile file = parse("job.sh", """
                #!/bin/bash
                ##SBATCH -c 2
                # SBATCH -c 3

                #SBATCH -c 4
                  #SBATCH -c 5
                module load cuda
                #SBATCH -c 6
                """);

        assertThat(size(file)).isEqualTo("1 4 - -");
        assertThat(warnings(file))
                .containsExactly(
                        "6: '#SBATCH -c 5' is ignored, as it is indented.",
                        "8: '#SBATCH -c 6' is ignored, as it comes after the first command.");
    }

    @Test
    void windowsLineEndsChangeNothing() {
        String script = script("#SBATCH", "-J fit ; --mem=8000M # enough ; --time=168:0:00");

        assertThat(parse("job.sh", script.replace("\n", "\r\n"))).isEqualTo(parse("job.sh", script));
    }

    @Test
    void mpirunIsPointedOutOnlyOnSeveralNodes() {
        String body = "# mpirun is below\nmpirun ./solve\n";

        assertThat(warnings(parse("job.sh", script("#SBATCH", "-N 2") + body)))
                .singleElement()
                .asString()
                .startsWith("5: mpirun cannot reach");
        assertThat(parse("job.sh", script("#SBATCH", "-n 2") + body).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --time=2h                         | --time must be minutes, MM:SS
            --time=1:2:3:4                    | not '1:2:3:4'
            --mem=lots                        | --mem must be a size
            --mem=9999999999T                 | more than any pool has
            -c $CORES                         | variables are not expanded
            -N 0                              | from 1
            --gres=gpu:a100:two               | not 'two'
            --array=5-1                       | --array must be
            --array=0-100000                  | at most 100,000
            -w n[1-999999999]                 | at most 1,000 nodes
            --gpu=1                           | could be --gpu-bind or
            --mem                             | --mem needs a value
            -J my job                         | 'job' is not an option
            -J "my job                        | not closed
            –mem=8G                           | typographic dash
            -N 1 -n 16 --ntasks-per-node=8    | need 2 nodes
            hetjob                            | no heterogeneous jobs
            """)
    void aMistakeIsRefusedAtItsLine(String directive, String message) {
        assertThatThrownBy(() -> slurm("-t 5 ; " + directive))
                .isInstanceOfSatisfying(
                        InvalidJobFile.class,
                        invalid -> assertThat(invalid.line()).isEqualTo(3))
                .hasMessageContaining(message);
    }
}
