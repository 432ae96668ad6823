package io.tarn.cli.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListQueuesResponse;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.CommandTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileCommandTest extends CommandTest {
    private static final String SCRIPT = """
            #!/bin/bash
            #SBATCH -p a100,GPU --exclusive --hold -D /scratch -d afterok:a
            #SBATCH --gres=gpu:a100:2 --mem-per-cpu=1G -c 2 -t 10 --nice=5
            #SBATCH --mail-type=END
            python train.py "$@"
            """;

    @BeforeEach
    void acceptJobs() throws IOException {
        server.answer(
                JobServiceGrpc.getSubmitJobMethod(),
                request -> Job.newBuilder().setId("7").build());
        server.answer(
                QueueServiceGrpc.getListQueuesMethod(),
                request -> ListQueuesResponse.newBuilder()
                        .addQueues(Queue.newBuilder().setName("default"))
                        .addQueues(Queue.newBuilder().setName("gpu"))
                        .build());
        write("train.sh", SCRIPT);
    }

    @Test
    void aScriptIsSentWithItsFirstKnownPartitionAndItsWarningsAreTold() {
        Result result = tarn("job submit train.sh");

        assertThat(result.out()).isEqualTo("7\n");
        assertThat(result.err())
                .isEqualTo("train.sh:4: warning: --mail-type has no equivalent in Tarn, and is ignored.\n");
        assertThat(sent().getScript()).isEqualTo(SCRIPT);
        assertThat(sent().getCommandList()).isEmpty();
        assertThat(sent().getQueue()).isEqualTo("gpu");
        assertThat(sent().getName()).isEqualTo("train.sh");
    }

    @Test
    void anUnknownPartitionGivesTheDefaultQueue() throws IOException {
        write("other.pbs", "#PBS -q workq\nhostname\n");

        assertThat(tarn("job submit other.pbs").err()).contains("warning", "'workq'", "queue 'default'");
        assertThat(sent().getQueue()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"job submit %s train.sh", "job submit train.sh %s", "job submit -f train.sh %s"})
    void optionsOverrideTheFile(String line) {
        tarn(line.formatted("--project other --queue mine --no-exclusive --no-hold --cpus 6 --gpus 0 --priority 0"
                + " --after-any b --workdir /data --time-limit 1h --array 3-5 --env SLURM_SUBMIT_HOST=x"));

        SubmitJobRequest sent = sent();
        assertThat(sent.getProject()).isEqualTo("other");
        assertThat(sent.getQueue()).isEqualTo("mine");
        assertThat(List.of(sent.getExclusive(), sent.getHold())).containsOnly(false);
        assertThat(sent.getResources().getMemory()).isEqualTo("6Gi");
        assertThat(sent.getResources().getGpu()).isEqualTo("0");
        assertThat(sent.getResources().getGpuModelsList()).isEmpty();
        assertThat(sent.getPriority()).isZero();
        assertThat(sent.getDependenciesList()).extracting(JobDependency::getJob).containsExactly("b");
        assertThat(sent.getWorkdir()).isEqualTo("/data");
        assertThat(sent.getTimeLimit().getSeconds()).isEqualTo(3600);
        assertThat(sent.getEnvironmentMap())
                .containsEntry("SLURM_ARRAY_TASK_COUNT", "3")
                .containsEntry("SLURM_SUBMIT_HOST", "x");
    }

    @ParameterizedTest
    @CsvSource({"train.sh a --name x,a --name x", "train.sh --name fit -- --lr 1,--lr 1"})
    void aScriptsArguments(String words, String arguments) {
        tarn("job submit " + words);

        assertThat(String.join(" ", sent().getCommandList())).isEqualTo(arguments);
    }

    @Test
    void aScriptsOwnOptionNeedsDashesBeforeIt() {
        Result result = tarn("job submit train.sh --lr 1");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("'--lr'", "Put '--' before");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-- ./train.sh", "-- job.yaml", "./plain.sh", "./remote.sh"})
    void aCommandStaysACommand(String words) throws IOException {
        assertThat(write("plain.sh", "#!/bin/sh\ncat <<END\n#SBATCH -c 2\nEND\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();

        tarn("job submit " + words + " --name x");

        assertThat(sent().getScript()).isEmpty();
        assertThat(sent().getCommandList()).containsExactly(words.replace("-- ", ""), "--name", "x");
    }

    @Test
    void anExecutableScriptWithDirectivesIsAJobFile() {
        assertThat(folder.resolve("train.sh").toFile().setExecutable(true)).isTrue();

        tarn("job submit ./train.sh");

        assertThat(sent().getScript()).isEqualTo(SCRIPT);
    }

    @Test
    void aDocumentMayNameItsProjectAndPool() throws IOException {
        write("job.yaml", "\ufeffproject: lab\r\npool: big\r\nworkdir: runs\r\ncommand: [nproc]\r\n");

        tarn("job submit job.yaml");
        tarn("--project other job submit job.yaml --pool small -- id");

        assertThat(server.requests(SubmitJobRequest.class))
                .extracting(sent -> sent.getProject() + " " + sent.getPool() + " " + sent.getCommand(0))
                .containsExactly("lab big nproc", "other small id");
        assertThat(server.requests(SubmitJobRequest.class).get(0).getWorkdir())
                .isEqualTo(folder.resolve("runs").toString());
    }

    @Test
    void aDryRunSendsNothingAndPrintsAJobFileForTheSameRequest() throws IOException {
        write("same.json", tarn("job submit train.sh --dry-run").out());
        assertThat(tarn("job run train.sh --dry-run --upload .").out()).doesNotContain("\"workdir\"", "\"upload\"");
        assertThat(server.requests(SubmitJobRequest.class)).isEmpty();

        tarn("job submit train.sh");
        tarn("job submit same.json");

        List<SubmitJobRequest> sent = server.requests(SubmitJobRequest.class);
        assertThat(sent).hasSize(2).containsOnly(sent.get(0));
    }

    @Test
    void aDryRunNeedsNoSignIn() {
        environment.put("TARN_HOME", folder.resolve("empty").toString());

        assertThat(tarn("job submit train.sh --dry-run").out()).contains("\"memory\": \"2Gi\"", "\"queue\": \"a100\"");
        assertThat(server.calls).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bad.sbatch  | bad.sbatch:2: --time must be
            latin.sh    | latin.sh:3: This is not UTF-8 text
            empty.yaml  | empty.yaml:1: The file is empty
            idle.yaml   | idle.yaml has neither 'command' nor 'script'
            huge.json   | 1 MiB
            absent.pbs  | There is no file
            --name=x    | Missing required parameter: 'COMMAND'
            """)
    void aBadFileIsRefusedInOneLine(String word, String message) throws IOException {
        write("bad.sbatch", "#!/bin/sh\n#SBATCH -t soon\n");
        Files.writeString(folder.resolve("latin.sh"), "#!/bin/sh\n#SBATCH -c 2\necho café\n", ISO_8859_1);
        write("empty.yaml", "");
        write("idle.yaml", "name: idle");
        write("huge.json", " ".repeat(2 << 20));

        Result result = tarn("job submit " + word);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(message).hasLineCount(1);
        assertThat(server.calls).isEmpty();
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private SubmitJobRequest sent() {
        assertThat(server.requests(SubmitJobRequest.class)).hasSize(1);
        return server.requests(SubmitJobRequest.class).get(0);
    }
}
