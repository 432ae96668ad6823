package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.tarn.api.v1.ArchivePiece;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.cli.CommandTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends CommandTest {
    @BeforeEach
    void findTheJob() {
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> Job.getDefaultInstance());
    }

    @ParameterizedTest
    @CsvSource({
        "out/model,model,.,model",
        "out/model,model,renamed,renamed",
        "out/,out/model,.,out/model",
        "out,out/model,renamed,renamed/model",
        "'',./model,.,model",
        ".,./out/model,all,all/out/model"
    })
    void landsWhereCpWouldPutIt(String path, String entry, String destination, String landed) throws IOException {
        serve(archive(entry), Status.OK);

        assertThat(tarn("job cp 7:" + path + " " + destination).err()).isEmpty();
        assertThat(folder.resolve(landed)).hasContent("data").isExecutable();
    }

    @ParameterizedTest
    @ValueSource(strings = {"out/../../escaped", "../escaped", "escaped", "ABSOLUTE/escaped"})
    void aNameOutsideWhatWasAskedForStopsTheCopy(String name) throws IOException {
        Path into = Files.createDirectory(folder.resolve("into"));
        serve(archive(name.replace("ABSOLUTE", folder.toString())), Status.OK);

        assertThat(tarn("job cp 7:out into").err()).contains("outside what was asked for");
        assertThat(into).isEmptyDirectory();
        assertThat(folder.resolve("escaped")).doesNotExist();
    }

    @Test
    void aFileThatComesAgainReplacesItselfButNotInAPipe() throws IOException {
        serve(archive("model", "model"), Status.OK);

        assertThat(tarn("job cp 7:model .").exitCode()).isZero();
        assertThat(folder.resolve("model")).hasContent("data");
        assertThat(tarn("job cp 7:model /dev/null").err()).contains("incomplete", "shrank");
    }

    @Test
    void onlyLinksThatStayInsideAreMade() throws IOException {
        serve(
                archive(
                        "out/a",
                        "out/sub/good>../a",
                        "out/here>.",
                        "out/up>..",
                        "out/root>" + folder,
                        "out/sly>here/.."),
                Status.OK);

        assertThat(tarn("job cp 7:out .").err()).hasLineCount(3);
        assertThat(folder.resolve("out/sub/good")).isSymbolicLink().hasContent("data");
        assertThat(folder.resolve("out").toFile().list()).containsOnly("a", "sub", "here");
    }

    @Test
    void nothingIsWrittenThroughALinkThatIsAlreadyThere() throws IOException {
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Path out = Files.createDirectory(folder.resolve("out"));
        Files.createSymbolicLink(out.resolve("file"), elsewhere.resolve("file"));
        Files.createSymbolicLink(out.resolve("sub"), elsewhere);
        serve(archive("out/file", "out/sub/file"), Status.OK);

        assertThat(tarn("job cp 7:out .").exitCode()).isEqualTo(1);
        assertThat(elsewhere).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"0,OK", "514,OK", "1024,OK", "514,UNAVAILABLE", "2048,UNAVAILABLE"})
    void aBrokenTransferIsAnErrorAndLeavesNoPartOfAFile(int bytes, Status.Code ending) throws IOException {
        Path old = Files.writeString(folder.resolve("model"), "old");
        serve(Arrays.copyOf(archive("model"), bytes), ending.toStatus());

        Result result = tarn("job cp 7:model .");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("incomplete");
        assertThat(old).hasContent(bytes < 1024 ? "old" : "data");
        assertThat(folder.toFile().list()).containsOnly("home", "model");
    }

    private void serve(byte[] archive, Status ending) {
        server.stream(JobFileServiceGrpc.getReadJobFilesMethod(), (request, pieces) -> {
            pieces.onNext(ArchivePiece.newBuilder()
                    .setData(ByteString.copyFrom(archive))
                    .build());
            if (ending.isOk()) {
                pieces.onCompleted();
            } else {
                pieces.onError(ending.asRuntimeException());
            }
        });
    }

    /** Each entry is a file's name, or LINK>TARGET. */
    private static byte[] archive(String... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String text : entries) {
                String[] parts = text.split(">", 2);
                boolean link = parts.length == 2;
                TarArchiveEntry entry =
                        new TarArchiveEntry(parts[0], link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                byte[] data = (link ? "" : "data").getBytes(UTF_8);
                entry.setLinkName(link ? parts[1] : "");
                entry.setModTime(0);
                entry.setMode(0755);
                entry.setSize(data.length);
                tar.putArchiveEntry(entry);
                tar.write(data);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
