package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ServerCall;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UploadTest extends CommandTest {
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final List<String> keys = new CopyOnWriteArrayList<>();

    @BeforeEach
    void acceptUploads() {
        server.answer(
                JobServiceGrpc.getSubmitJobMethod(),
                request -> Job.newBuilder().setId("7").build());
        server.handle(JobServiceGrpc.getUploadFolderMethod(), (call, headers) -> {
            keys.add(headers.get(Headers.IDEMPOTENCY_KEY));
            received.reset();
            return ServerCalls.asyncClientStreamingCall(this::receive).startCall(call, headers);
        });
    }

    @Test
    void heedsEveryIgnoreFileUpToTheRepositorysRoot() throws IOException {
        write(".gitignore", "*.py\n");
        write("repository/.git/info/exclude", "private\n");
        write("repository/.gitignore", "\ufeff*.log\r\n\r\n/app/top  \r\nbuild/\r\n");
        write("repository/app/deep/.gitignore", "!keep.log\n");
        for (String name : List.of(
                "a.py",
                "a.log",
                "private",
                "top",
                "build/x",
                "deep/top",
                "deep/keep.log",
                "deep/b.log",
                "deep/.git/HEAD")) {
            write("repository/app/" + name, "");
        }

        tarn("job submit --upload repository/app -- true");

        assertThat(entries().keySet()).containsExactly("a.py", "deep/", "deep/.gitignore", "deep/keep.log", "deep/top");
        assertThat(server.requests(SubmitJobRequest.class).get(0).getUpload()).isEqualTo("upload");
    }

    @Test
    void keepsModesAndLinksAndLeavesOutTheHome() throws IOException {
        Files.setPosixFilePermissions(write("run.sh", ""), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createSymbolicLink(folder.resolve("start"), Path.of("run.sh"));
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        Files.write(folder.resolve("n".repeat(200)), noise);

        assertThat(tarn("job submit --upload . -- true").err())
                .startsWith("Left out " + folder.toRealPath().resolve("home") + ", which is TARN_HOME");

        Map<String, TarArchiveEntry> entries = entries();
        assertThat(entries).containsOnlyKeys("run.sh", "start", "n".repeat(200));
        assertThat(entries.get("run.sh").getMode()).isEqualTo(0755);
        assertThat(entries.get("start").getLinkName()).isEqualTo("run.sh");
        assertThat(received.size()).isGreaterThan(noise.length);
    }

    @Test
    void nothingInsideTheHomeCanBeSent() throws IOException {
        Files.createSymbolicLink(
                folder.resolve("link"), write("home/secrets/password", "").getParent());

        for (String inside : List.of("home", "home/secrets", "link")) {
            Result result = tarn("job submit --upload " + inside + " -- true");
            assertThat(result.exitCode()).isEqualTo(2);
            assertThat(result.err()).contains("TARN_HOME", "holds secrets");
        }
        assertThat(keys).isEmpty();
    }

    @Test
    void aRepeatUsesTheSameKeyUntilTheFilesChange() throws IOException {
        write("app/a", "1");
        tarn("job submit --upload app --idempotency-key k -- true");
        tarn("job submit --upload app --idempotency-key k -- true");
        write("app/a", "22");
        tarn("job submit --upload app --idempotency-key k -- true");

        assertThat(keys.get(0)).isEqualTo(keys.get(1)).isNotEqualTo(keys.get(2));
    }

    @Test
    void aFolderPastTheLimitIsRefusedBeforeAnythingIsSent() throws IOException {
        write("app/small", "1");
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("app/weights.bin").toFile(), "rw")) {
            sparse.setLength(Folder.LIMIT_BYTES);
        }

        assertThat(tarn("job submit --upload app -- true").err())
                .contains("largest files are weights.bin (256Mi), small", "LIMIT_EXCEEDED");
        assertThat(keys).isEmpty();
    }

    @Test
    void anIgnoreFileThatGitCannotReadStopsTheUpload() throws IOException {
        Files.writeString(write("app/.gitignore", ""), ".env\n", UTF_16);

        assertThat(tarn("job submit --upload app -- true").err()).contains(".gitignore is not UTF-8");
        assertThat(keys).isEmpty();
    }

    @Test
    void aRefusalInMidUploadIsShown() throws IOException {
        byte[] noise = new byte[4 << 20];
        new Random(1).nextBytes(noise);
        Files.write(write("app/a", ""), noise);
        server.handle(JobServiceGrpc.getUploadFolderMethod(), (call, headers) -> {
            StatusRuntimeException denied = new Refusal(Reason.PERMISSION_DENIED, "Not you.").toGrpc();
            call.close(denied.getStatus(), denied.getTrailers());
            return new ServerCall.Listener<>() {};
        });

        assertThat(tarn("job submit --upload app -- true").err()).endsWith("tarn: Not you. (PERMISSION_DENIED)\n");
    }

    private StreamObserver<UploadFolderRequest> receive(StreamObserver<Upload> reply) {
        return new StreamObserver<>() {
            @Override
            public void onNext(UploadFolderRequest piece) {
                assertThat(piece.getData().size()).isLessThanOrEqualTo(1 << 20);
                assertThat(piece.getProject()).isEqualTo(received.size() == 0 ? "default" : "");
                received.writeBytes(piece.getData().toByteArray());
            }

            @Override
            public void onError(Throwable failure) {}

            @Override
            public void onCompleted() {
                reply.onNext(Upload.newBuilder().setId("upload").build());
                reply.onCompleted();
            }
        };
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Map<String, TarArchiveEntry> entries() throws IOException {
        Map<String, TarArchiveEntry> entries = new LinkedHashMap<>();
        try (var tar =
                new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(received.toByteArray())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                entries.put(entry.getName(), entry);
            }
        }
        return entries;
    }
}
