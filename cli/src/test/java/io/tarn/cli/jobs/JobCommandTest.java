package io.tarn.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.CommandTest;
import io.tarn.cli.FakeInstallation;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobCommandTest extends CommandTest {
    private static final Job RUNNING =
            Job.newBuilder().setId("7").setState(Job.State.RUNNING).setRuns(1).build();

    private volatile Job job = ended(Job.State.SUCCEEDED, 0, "");

    @BeforeEach
    void answerAboutOneJob() {
        server.answer(JobServiceGrpc.getSubmitJobMethod(), request -> RUNNING);
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> job);
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> pieces.onCompleted());
    }

    @Test
    void submitSendsEveryOptionAndPrintsJustTheId() {
        environment.put("HERE", "there");

        Result result = tarn("job submit --cpus 500m --memory 1.5Gi --gpus 2 --time-limit 1h30m --env A=b=c --env HERE"
                + " --priority -3 --nodes a,b --exclusive --name fit --workdir data --idempotency-key once"
                + " --image python:3.12 -- true");

        assertThat(result.out()).isEqualTo("7\n");
        SubmitJobRequest.Builder expected = SubmitJobRequest.newBuilder()
                .setProject("default")
                .setPool("local")
                .addCommand("true")
                .putEnvironment("A", "b=c")
                .putEnvironment("HERE", "there")
                .setImage("python:3.12")
                .setPriority(-3)
                .addAskedNodes("a")
                .addAskedNodes("b")
                .setExclusive(true)
                .setName("fit")
                .setWorkdir(folder.resolve("data").toString());
        expected.getResourcesBuilder().setCpu("0.5").setMemory("1536Mi").setGpu("2");
        expected.getTimeLimitBuilder().setSeconds(5400);
        assertThat(server.requests(SubmitJobRequest.class)).containsExactly(expected.build());
        assertThat(server.calls)
                .last()
                .extracting(FakeInstallation.Call::idempotencyKey)
                .isEqualTo("once");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job submit --", "job submit"})
    void theCommandsWordsAreUntouched(String line) throws IOException {
        Path file = Files.writeString(folder.resolve("words"), "expanded");
        String[] words = {
            "echo", "@" + file, "@@x", "${user.home}", "--", "--help", "--pool", "\"quoted\"", "", "a,b", "_NULL_", "é"
        };

        tarn(line, words);

        assertThat(server.requests(SubmitJobRequest.class).get(0).getCommandList())
                .containsExactly(words);
    }

    @Test
    void submitDoesNotGuessBetweenPools() {
        server.pools("alpha", "beta");

        assertThat(tarn("job submit -- true").err()).contains("--pool: alpha, beta");
        assertThat(server.requests(SubmitJobRequest.class)).isEmpty();
    }

    @Test
    void aJobIsFoundInWhicheverPoolHasIt() {
        server.pools("alpha", "beta");
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> {
            if (!request.getPool().equals("beta") || !request.getJob().equals("7")) {
                throw Refusal.notFound("job", request.getJob());
            }
            return RUNNING;
        });
        server.answer(JobServiceGrpc.getCancelJobMethod(), request -> ended(Job.State.CANCELLED, 0, ""));

        Result result = tarn("job cancel 6 7");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("no job '6' in project default");
        assertThat(server.requests(CancelJobRequest.class))
                .extracting(CancelJobRequest::getPool)
                .containsExactly("beta");
    }

    @Test
    void cancelMineTakesMyUnfinishedJobsOfEveryPoolAndMindsNoneThatHasJustFinished() {
        server.pools("alpha", "beta");
        server.answer(JobServiceGrpc.getListJobsMethod(), request -> {
            ListJobsResponse.Builder reply = ListJobsResponse.newBuilder();
            List.of("2", "1").forEach(number -> reply.addJobsBuilder().setId(request.getPool() + number));
            return reply.build();
        });
        server.answer(JobServiceGrpc.getCancelJobMethod(), request -> {
            if (request.getJob().equals("alpha1")) {
                throw new Refusal(Reason.JOB_FINISHED, "It has finished.");
            }
            return ended(Job.State.CANCELLED, 0, "");
        });

        assertThat(tarn("job cancel").err()).contains("--mine");
        assertThat(tarn("job cancel --mine 7").exitCode()).isEqualTo(2);
        assertThat(tarn("job cancel --mine").exitCode()).isZero();

        assertThat(server.requests(ListJobsRequest.class))
                .allMatch(request -> request.getMine() && request.getFoldArrays())
                .allMatch(request -> request.getStateList().contains(Job.State.QUEUED));
        assertThat(server.requests(CancelJobRequest.class))
                .extracting(request -> request.getPool() + "/" + request.getJob())
                .containsExactly("alpha/alpha2", "alpha/alpha1", "beta/beta2", "beta/beta1");
    }

    @Test
    void runNamesItsJobAtATerminalAndNowhereElse() {
        assertThat(tarn("job run -- true").err()).isEmpty();

        screenWidth = OptionalInt.of(80);

        assertThat(tarn("job run -- true").err()).isEqualTo("Job 7 ended with exit code 0.\n");
    }

    @Test
    void listMergesPoolsNewestFirst() {
        server.pools("alpha", "beta");
        server.answer(JobServiceGrpc.getListJobsMethod(), request -> {
            ListJobsResponse.Builder reply = ListJobsResponse.newBuilder();
            for (int id : request.getPool().equals("alpha") ? List.of(4, 1) : List.of(3, 2)) {
                reply.addJobsBuilder().setId("" + id).getCreateTimeBuilder().setSeconds(id);
            }
            return reply.build();
        });

        assertThat(tarn("job list --limit 3").out().lines().map(line -> line.substring(0, 2)))
                .containsExactly("ID", "4 ", "3 ", "2 ");
    }

    @Test
    void runWritesOnlyTheJobsBytesAndSaysWhereSomeAreMissing() {
        byte[] bytes = {0, (byte) 0xff, '\r', 0x1b};
        job = ended(Job.State.FAILED, 3, "");
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> {
            pieces.onNext(LogPiece.newBuilder()
                    .setData(ByteString.copyFrom(bytes))
                    .setOmittedBytes(2048)
                    .build());
            pieces.onCompleted();
        });

        Result result = tarn("job run -- true");

        assertThat(result.bytes().toByteArray()).isEqualTo(bytes);
        assertThat(result.err()).contains("2Ki of output left out").hasLineCount(1);
        assertThat(result.exitCode()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"CANCELLED,0,1", "CANCELLED,143,143", "TIMED_OUT,0,1", "FAILED,0,1"})
    void onlySuccessExitsWithZero(Job.State state, int processCode, int exitCode) {
        job = ended(state, processCode, "The reason.");

        for (Result result : List.of(tarn("job run -- true"), tarn("job wait 7"))) {
            assertThat(result.exitCode()).isEqualTo(exitCode);
            assertThat(result.err()).endsWith(": The reason.\n");
        }
    }

    @Test
    void aSuccessWithAnIncompleteLogSaysSo() {
        job = ended(Job.State.SUCCEEDED, 0, "The log lacks 6 bytes.");

        Result result = tarn("job run -- true");

        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).isEqualTo("Job 7 succeeded: The log lacks 6 bytes.\n");
    }

    @Test
    void runSaysOnceWhyTheJobWaits() {
        Job queued = Job.newBuilder()
                .setId("7")
                .setState(Job.State.QUEUED)
                .setQueuePosition(2)
                .setWaitReason("No free CPU.")
                .build();
        Instant start = now.get().plusSeconds(10);
        server.answer(JobServiceGrpc.getSubmitJobMethod(), request -> queued);
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> now.get().isBefore(start) ? queued : job);

        assertThat(tarn("job run -- true").err()).isEqualTo("Job 7 is queued at position 2: No free CPU.\n");
    }

    @Test
    void runResumesAfterARestartThatOutlastsItsToken() throws Exception {
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> {
            if (request.getCursor().isEmpty()) {
                pieces.onNext(piece("one\n", "1"));
            } else {
                pieces.onNext(piece("two after " + request.getCursor() + "\n", "2"));
                pieces.onCompleted();
            }
        });
        CompletableFuture<Boolean> restarted = new CompletableFuture<>();
        onSleep = restarted::join;
        CompletableFuture<Result> run = CompletableFuture.supplyAsync(() -> tarn("job run -- true"));
        await().until(() -> lastOut.size() > 0);

        server.stopGateway();
        server.rejectedTokens.add("Bearer token-1");
        server.startGateway();
        restarted.complete(true);

        assertThat(run.get().out()).isEqualTo("one\ntwo after 1\n");
        assertThat(run.get().exitCode()).isZero();
    }

    @Test
    void runReadsOnWhenTheStreamEndsBeforeTheJob() {
        Job finished = job;
        job = RUNNING;
        onSleep = () -> job = finished;
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> {
            pieces.onNext(piece(request.getCursor().isEmpty() ? "early " : "late", "1"));
            pieces.onCompleted();
        });

        assertThat(tarn("job run -- true").out()).isEqualTo("early late");
    }

    @Test
    void interruptingRunCancelsTheJobAndPrintsItsLastWords() throws Exception {
        CompletableFuture<StreamObserver<LogPiece>> log = new CompletableFuture<>();
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> log.complete(pieces));
        server.answer(JobServiceGrpc.getCancelJobMethod(), request -> {
            job = ended(Job.State.CANCELLED, 143, "");
            log.join().onNext(piece("bye", "1"));
            log.join().onCompleted();
            return job;
        });
        CompletableFuture<Result> run = CompletableFuture.supplyAsync(() -> tarn("job run -- true"));
        await().until(log::isDone);

        exitActions.forEach(Runnable::run);

        assertThat(run.get().out()).isEqualTo("bye");
        assertThat(run.get().err()).contains("Job 7 was cancelled.");
    }

    @Test
    void aFinishedRunCancelsNothingOnExit() {
        tarn("job run -- true");
        int calls = server.calls.size();
        server.answer(JobServiceGrpc.getCancelJobMethod(), request -> job);

        exitActions.forEach(Runnable::run);

        assertThat(server.calls).hasSize(calls);
    }

    private static Job ended(Job.State state, int exitCode, String message) {
        return RUNNING.toBuilder()
                .setState(state)
                .setExitCode(exitCode)
                .setMessage(message)
                .build();
    }

    private static LogPiece piece(String text, String cursor) {
        return LogPiece.newBuilder()
                .setData(ByteString.copyFromUtf8(text))
                .setRun(1)
                .setCursor(cursor)
                .build();
    }
}
