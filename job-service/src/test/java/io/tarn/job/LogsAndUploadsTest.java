package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.AgentUploadServiceGrpc;
import io.tarn.agent.v1.DownloadUploadRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.testing.RealServers;
import java.net.URL;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class LogsAndUploadsTest {
    private static final int CHUNK = 512 << 10;

    @TestHTTPResource
    URL url;

    private FakePool pool;

    @BeforeEach
    void makeAPool() {
        pool = new FakePool(url);
    }

    @Test
    void aFollowerGetsEachByteOnceEvenWhenTheEndOvertakesTheLog() {
        Job job = pool.submit("1");
        Iterator<LogPiece> follower =
                pool.jobs.readJobLog(log(job).setFollow(true).build());
        write(job, 0, ByteString.copyFromUtf8("one "));
        LogPiece first = follower.next();
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED).setLogBytes(13));
        pool.await(job, Job.State.SUCCEEDED);
        write(job, 0, ByteString.copyFromUtf8("one two"));
        write(job, 4, ByteString.copyFromUtf8("two three"));

        assertThat(first.getData().toStringUtf8() + text(follower)).isEqualTo("one two three");
        assertThat(text(pool.jobs.readJobLog(
                        log(job).setCursor(first.getCursor()).build())))
                .isEqualTo("two three");
    }

    @Test
    void eachRankHasALogOfItsOwn() {
        pool.node("b", Node.State.AVAILABLE);
        eventually(() -> assertThat(reasonOf(() -> pool.jobs.submitJob(pool.job()
                        .addAskedNodes("b")
                        .setResources(FakePool.cpus("3"))
                        .build())))
                .isEqualTo(Reason.JOB_NEVER_FITS));
        Job gang = pool.jobs.submitJob(pool.job().setNodeCount(2).build());
        write(gang, 0, ByteString.copyFromUtf8("first"));
        pool.probe.tell(
                pool.id,
                LogWritten.newBuilder()
                        .setJobId(gang.getId())
                        .setRun(1)
                        .setRank(1)
                        .setData(ByteString.copyFromUtf8("second")));

        eventually(
                () -> assertThat(text(pool.jobs.readJobLog(log(gang).setRank(1).build())))
                        .isEqualTo("second"));
        assertThat(text(pool.jobs.readJobLog(log(gang).build()))).isEqualTo("first");
        assertThat(reasonOf(() -> text(pool.jobs.readJobLog(log(gang).setRank(2).build()))))
                .isEqualTo(Reason.INVALID_ARGUMENT);
    }

    @Test
    void aLongLogKeepsItsFirstAndLastEightMebibytes() {
        Job job = pool.submit("1");
        IntStream.range(0, 40).forEach(i -> write(job, (long) i * CHUNK, ByteString.copyFrom(new byte[CHUNK])));
        ReadJobLogRequest tail = log(job).setCursor("1." + (40L * CHUNK - 1)).build();
        eventually(() -> assertThat(pool.jobs.readJobLog(tail)).hasNext());

        List<LogPiece> pieces = new ArrayList<>();
        pool.jobs.readJobLog(log(job).build()).forEachRemaining(pieces::add);
        assertThat(pieces.stream().mapToLong(piece -> piece.getData().size()).sum())
                .isEqualTo(16 << 20);
        assertThat(pieces.get(16).getOmittedBytes()).isEqualTo(4 << 20);
    }

    @Test
    void anUploadReachesTheAgentOfItsOwnersJobAlone() {
        byte[] noise = new byte[3_000_000];
        new Random(1).nextBytes(noise);
        ByteString archive = ByteString.fromHex("1f8b").concat(ByteString.copyFrom(noise));
        Upload upload = upload(archive).join();
        SubmitJobRequest request = pool.job().setUpload(upload.getId()).build();

        assertThat(reasonOf(() -> pool.as("other", "member").submitJob(request)))
                .isEqualTo(Reason.INVALID_ARGUMENT);
        pool.jobs.submitJob(request);
        String key = until(() -> pool.probe.heard(pool.id, RunAssigned.getDefaultInstance()), runs -> !runs.isEmpty())
                .get(0)
                .getSpec()
                .getUploadKey();
        assertThat(download(key)).isEqualTo(archive);
        assertThat(reasonOf(() -> download(upload.getId()))).isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void anUploadThatIsNoArchiveIsRefused() {
        assertThatThrownBy(upload(ByteString.copyFromUtf8("plain text"))::join).hasMessageContaining("gzipped tar");
    }

    @Test
    void aLogWhoseEndIsLateIsNotPassedOffAsWhole() {
        Job job = pool.submit("1");
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED).setLogBytes(4));
        pool.await(job, Job.State.SUCCEEDED);
        assertThat(reasonOf(() -> text(pool.jobs.readJobLog(log(job).build())))).isEqualTo(Reason.UNAVAILABLE);

        write(job, 0, ByteString.copyFromUtf8("late"));
        assertThat(text(pool.jobs.readJobLog(log(job).build()))).isEqualTo("late");
    }

    private CompletableFuture<Upload> upload(ByteString archive) {
        CompletableFuture<Upload> reply = new CompletableFuture<>();
        StreamObserver<UploadFolderRequest> stream = JobServiceGrpc.newStub(pool.jobs.getChannel())
                .uploadFolder(new StreamObserver<>() {
                    @Override
                    public void onNext(Upload upload) {
                        reply.complete(upload);
                    }

                    @Override
                    public void onError(Throwable failure) {
                        reply.completeExceptionally(failure);
                    }

                    @Override
                    public void onCompleted() {}
                });
        for (int at = 0; at < archive.size(); at += 70_000) {
            stream.onNext(UploadFolderRequest.newBuilder()
                    .setProject(pool.project)
                    .setData(archive.substring(at, Math.min(at + 70_000, archive.size())))
                    .build());
        }
        stream.onCompleted();
        return reply.orTimeout(90, TimeUnit.SECONDS);
    }

    private ByteString download(String key) {
        List<ByteString> pieces = new ArrayList<>();
        AgentUploadServiceGrpc.newBlockingStub(pool.probe.anonymous())
                .downloadUpload(
                        DownloadUploadRequest.newBuilder().setUploadKey(key).build())
                .forEachRemaining(piece -> pieces.add(piece.getData()));
        return ByteString.copyFrom(pieces);
    }

    private ReadJobLogRequest.Builder log(Job job) {
        return ReadJobLogRequest.newBuilder()
                .setProject(pool.project)
                .setPool("train")
                .setJob(job.getId());
    }

    private void write(Job job, long offset, ByteString data) {
        pool.probe.tell(
                pool.id,
                LogWritten.newBuilder()
                        .setJobId(job.getId())
                        .setRun(1)
                        .setOffset(offset)
                        .setData(data));
    }

    private static String text(Iterator<LogPiece> pieces) {
        StringBuilder text = new StringBuilder();
        pieces.forEachRemaining(piece -> text.append(piece.getData().toStringUtf8()));
        return text.toString();
    }
}
