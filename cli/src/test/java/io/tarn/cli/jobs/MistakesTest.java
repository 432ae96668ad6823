package io.tarn.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.cli.CommandTest;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What people new to the command type, and what they are told. */
class MistakesTest extends CommandTest {
    private volatile Job job =
            Job.newBuilder().setId("7").setState(Job.State.QUEUED).build();

    @BeforeEach
    void makeAFolderAndAJob() throws IOException {
        Files.writeString(folder.resolve("train.py"), "print(1)\n");
        Files.writeString(folder.resolve("train.sbatch"), "#SBATCH -c 2\ntrue\n");
        server.answer(JobServiceGrpc.getSubmitJobMethod(), request -> job);
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> job);
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> pieces.onCompleted());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "job exec -it 7 -- bash                     | There is no terminal",
                "job cp -r 7:out .                          | A folder is always copied whole",
                "job cp train.py 7:                         | This copies only out of a job",
                "job logs --tail 5 7                        | through tail",
                "job status 7                               | Did you mean show?",
                "logs 7                                     | start with 'tarn job'",
                "job submit --dependency=afterok:6 -- true  | Use --after",
                "job run --gres=gpu:1 -- true               | Use --gpus",
                "job run --mem 1G -- true                   | Did you mean --memory?"
            })
    void anotherToolsWordIsAnsweredWithTarns(String line, String advice) {
        Result result = tarn(line);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secret set A pasted", "secret set A=pasted", "job run --secret A=pasted -- true"})
    void aSecretsValueOnTheCommandLineIsNeitherSentNorRepeated(String line) {
        Result result = tarn(line);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("only", "name").doesNotContain("pasted");
        assertThat(server.calls).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-- python train.py             | is a file here",
                "-- ./train.py                  | is a file here",
                "train.sbatch -- train.py       | is a file here",
                "train.sbatch lr=3 --dry-run    | --dry-run follows an argument"
            })
    void aLikelySlipIsSubmittedWithAWarning(String words, String warning) {
        Result result = tarn("job submit " + words);

        assertThat(result.out()).isEqualTo("7\n");
        assertThat(result.err()).startsWith("warning: ").contains(warning);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--upload . --dry-run -- python train.py",
                "--workdir . -- python train.py",
                "--image python -- python train.py",
                "-- cat /etc/passwd . other.py",
                "python other.py --name x",
                "train.sbatch --name fit lr=3 --lr 3",
                "train.sbatch -- lr=3 --name x"
            })
    void whatIsPlainlyMeantGetsNoWarning(String words) {
        Result result = tarn("job submit " + words);

        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aJobThatHasNotStartedSaysSo() {
        assertThat(tarn("job exec 7 -- ls").err()).contains("Job 7 is queued. 'tarn job explain 7'");
        assertThat(tarn("job logs 7").err()).contains("Job 7 has not started");

        job = job.toBuilder()
                .setState(Job.State.CANCELLED)
                .setMessage("Its dependency can no longer be met.")
                .build();
        assertThat(tarn("job logs 7"))
                .extracting(Result::exitCode, Result::out, Result::err)
                .containsExactly(0, "", "Job 7 was cancelled: Its dependency can no longer be met.\n");
    }
}
