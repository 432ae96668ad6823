package io.tarn.agent;

import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.FilePiece.Failure;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobFilesTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aJobStartsFromItsUploadAndCanChangeIt() throws IOException {
        fixture.service.uploads.put(
                "key",
                new Archive()
                        .file("bin/train", 0755, "#!/bin/sh\necho more >> data/set; touch data/new; cat data/set")
                        .file("data/set", 0600, "rows\n")
                        .bytes());

        assertThat(fixture.connect().output(run("bin/train").setUploadKey("key")))
                .isEqualTo("rows\nmore\n");
    }

    @Test
    void anUploadedFileThatIsLookedForOnThePathIsPointedOut() throws IOException {
        fixture.service.uploads.put(
                "key", new Archive().file("train.py", 0644, "print('trained')").bytes());
        FakeMachine machine = fixture.connect();

        RunEnd end = machine.runToEnd(run("train.py").setUploadKey("key"));

        assertThat(end.getExitCode()).isEqualTo(127);
        assertThat(machine.log(end.getRunId())).contains("write ./train.py or put its interpreter first");
    }

    @Test
    void pythonRunsAnUploadedScript() throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/python3")), "This host has no system Python.");
        fixture.service.uploads.put(
                "key", new Archive().file("train.py", 0644, "print('trained')").bytes());

        assertThat(fixture.connect().output(run("python", "train.py").setUploadKey("key")))
                .isEqualTo("trained\n");
    }

    @Test
    void aDownloadWaitsForTheControlPlaneWhileOtherRunsAndStopsGoOn() throws IOException {
        fixture.service.uploads.put(
                "key", new Archive().file("data", 0644, "rows").bytes());
        fixture.service.uploadsDown = true;
        FakeMachine machine = fixture.connect();
        String patient = machine.start(run("cat", "data").setUploadKey("key"));
        String stopped = machine.start(run("cat", "data").setUploadKey("key"));
        soon().until(() -> fixture.service.downloadAttempts.get() >= 2);

        machine.stop(stopped);
        assertThat(machine.end(stopped).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.output(run("echo", "meanwhile"))).isEqualTo("meanwhile\n");
        fixture.service.uploadsDown = false;

        assertThat(machine.end(patient).getExitCode()).isZero();
        assertThat(machine.log(patient)).isEqualTo("rows");
        assertThat(machine.starts).doesNotContainKey(stopped);
    }

    @Test
    void aMissingOrBadUploadFailsTheStart() {
        fixture.service.uploads.put("bad", new byte[100]);
        FakeMachine machine = fixture.connect();

        RunEnd missing = machine.runToEnd(run("true").setUploadKey("gone"));
        RunEnd bad = machine.runToEnd(run("true").setUploadKey("bad"));

        assertThat(List.of(missing.getCause(), bad.getCause())).containsOnly(Cause.START_FAILED);
        assertThat(missing.getMessage()).contains("There is no upload");
        assertThat(bad.getMessage()).contains("GZIP");
    }

    @Test
    void aWorkdirMustReallyBeInASharedPathAndIsNeverWiped() throws IOException {
        Path shared = fixture.openFolder("shared");
        Path beside = fixture.openFolder("shared-not");
        Files.createSymbolicLink(shared.resolve("out"), beside);
        FakeMachine machine = fixture.connect(fixture.options().sharedPaths(List.of(shared)));

        for (String outside :
                List.of(beside.toString(), shared + "/out", shared + "/..", shared + "/absent", "shared")) {
            RunEnd end = machine.runToEnd(run("true").setWorkdir(outside));
            assertThat(end.getCause()).isEqualTo(Cause.START_FAILED);
            assertThat(end.getMessage()).contains("workdir");
            assertThat(machine.read(outside, end.getRunId(), "").getFailure()).isEqualTo(Failure.UNREADABLE);
        }
        String id = machine.runToEnd(shell("echo kept > result").setWorkdir(shared.toString()))
                .getRunId();
        assertThat(fetch(machine, id, "result")).containsExactly(entry("result", "kept\n"));
        machine.prepare("second");

        assertThat(shared.resolve("result")).hasContent("kept");
    }

    @Test
    void filesComeOutOfARunningJobUnderTheLastPartOfTheirPath() throws IOException {
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("mkdir -p out/模型; echo a > out/模型/a; ln -s /etc/passwd out/link;"
                + " echo b > './--x\\n'; echo ready; sleep 600"));
        machine.firstLine(id);

        assertThat(fetch(machine, id, "out/模型/")).containsOnly(entry("模型/", ""), entry("模型/a", "a\n"));
        assertThat(fetch(machine, id, "--x\\n")).containsOnly(entry("--x\\n", "b\n"));
        assertThat(fetch(machine, id, ""))
                .containsKeys("./", "./out/模型/a")
                .containsEntry("./out/link", "-> /etc/passwd");
        for (String path : List.of("absent", "absent/a", "../work", "/etc/passwd")) {
            assertThat(machine.read(path, id, path).getFailure()).isEqualTo(Failure.NO_SUCH_PATH);
        }
        assertThat(machine.read("other", "../" + id, "").getFailure()).isEqualTo(Failure.UNREADABLE);
    }

    @Test
    void aPathMayLeadThroughALinkButNotOutOfTheFolder() throws IOException {
        Path outside = fixture.openFolder("outside");
        Files.writeString(outside.resolve("file"), "not the job's");
        FakeMachine machine = fixture.connect();
        String script = "mkdir out ../work-2; echo a > out/a; echo b > ../work-2/b;"
                + " ln -s out in; ln -s \"$0\" away; ln -s ../work-2 beside";
        String id =
                machine.runToEnd(run("sh", "-c", script, outside.toString())).getRunId();
        String swapped = machine.runToEnd(run("sh", "-c", "cd ..; rmdir work; ln -s \"$0\" work", outside.toString()))
                .getRunId();

        assertThat(fetch(machine, id, "in/a")).containsExactly(entry("a", "a\n"));
        Map.of("away/file", id, "beside/b", id, "file", swapped).forEach((path, run) -> {
            FilePiece piece = machine.read(path, run, path);
            assertThat(piece.getFailure()).isEqualTo(Failure.NO_SUCH_PATH);
            assertThat(piece.getMessage()).contains(path, "out of the job's folder");
            assertThat(piece.getData().isEmpty()).isTrue();
        });
    }

    @Test
    void aLargeFileComesInPieces() throws IOException {
        FakeMachine machine = fixture.connect();
        String id = machine.runToEnd(shell("yes | head -c 3000000 > large")).getRunId();

        assertThat(fetch(machine, id, "large").get("large").equals("y\n".repeat(1_500_000)))
                .isTrue();
    }

    @Test
    void hardLinksAndLongNamesComeOutWhole() throws IOException {
        FakeMachine machine = fixture.connect();
        String name = "n".repeat(200);
        String id = machine.runToEnd(run("sh", "-c", "echo a > $0; ln $0 hard; ln -s $0 soft; : > empty", name))
                .getRunId();

        assertThat(fetch(machine, id, ""))
                .isEqualTo(
                        Map.of("./", "", "./" + name, "a\n", "./hard", "a\n", "./soft", "-> " + name, "./empty", ""));
    }

    @Test
    void aFileThatShrinksOrGoesWhileItsFolderIsReadSpoilsNothing() throws IOException {
        FakeMachine machine = fixture.connect();
        RunSpec.Builder job = shell("yes | head -c 9000000 > a; echo b > b; echo c > c; pwd");
        Path folder = Path.of(machine.output(job).strip());
        ByteString first = machine.read("transfer", job.getRunId(), "").getData();

        Files.writeString(folder.resolve("a"), "short");
        Files.delete(folder.resolve("b"));

        ByteString archive = first.concat(rest(machine, "transfer", job.getRunId(), ""));
        assertThat(Archive.read(archive.toByteArray())).isEqualTo(Map.of("./", "", "./a", "short", "./c", "c\n"));
    }

    @Test
    void aFileOfMoreThan8GibKeepsItsSizeAndMode() throws IOException {
        FakeMachine machine = fixture.connect();
        String id =
                machine.runToEnd(shell("truncate -s 9G huge; chmod 750 huge")).getRunId();

        try (var tar = new TarArchiveInputStream(
                machine.read("transfer", id, "huge").getData().newInput())) {
            TarArchiveEntry entry = tar.getNextEntry();
            assertThat(entry.getSize()).isEqualTo(9L << 30);
            assertThat(entry.getMode()).isEqualTo(0750);
            assertThat(entry.isCheckSumOK()).isTrue();
        }
    }

    @Test
    void anAbandonedTransferExpiresAndIsNotOpenedAgain() {
        fixture.transferExpiry = Duration.ofSeconds(1);
        FakeMachine machine = fixture.connect();
        String id = machine.runToEnd(shell("yes | head -c 3000000 > large")).getRunId();

        machine.read("transfer", id, "large");
        soon().until(() -> ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().commandLine().orElse("").endsWith("archive.pl")));

        assertThat(machine.read("transfer", id, "large").getMessage()).contains("broken off");
    }

    @Test
    void aFolderGoesAfterItsRetentionWithoutFollowingLinks() throws IOException {
        Path outside = Files.writeString(fixture.openFolder("outside").resolve("file"), "kept");
        FakeMachine machine = fixture.connect(fixture.options().retention(Duration.ZERO));
        Path running = Path.of(machine.firstLine(machine.start(shell("pwd; sleep 600"))));
        RunSpec.Builder job = run(
                "sh",
                "-c",
                "mkdir -p a/b; ln -s \"$0\" a/b/link; chmod 0 a/b a; pwd",
                outside.getParent().toString());
        Path finished = Path.of(machine.output(job).strip());

        soon().until(() -> Files.notExists(finished.getParent()));

        assertThat(outside).hasContent("kept");
        assertThat(running).isDirectory();
        assertThat(machine.read("transfer", job.getRunId(), "").getFailure()).isEqualTo(Failure.UNREADABLE);
    }

    @Test
    void prepareStopsAndWipesOtherProjectsOnly() {
        FakeMachine machine = fixture.connect();
        Path finished = Path.of(machine.output(run("pwd")).strip());
        Path own = Path.of(machine.output(run("pwd").setProject("second")).strip());
        String id = machine.start(shell("pwd; sleep 600"));
        Path running = Path.of(machine.firstLine(id));

        machine.prepare("second");

        assertThat(finished).doesNotExist();
        assertThat(running).doesNotExist();
        assertThat(own).isDirectory();
        assertThat(machine.end(id).getCause()).isEqualTo(Cause.STOPPED);
    }

    @Test
    void prepareWaitsForARunOfItsOwnProjectThatWasToldToStop() {
        FakeMachine machine = fixture.connect();
        String wanted = machine.firstLine(machine.start(shell("echo $$; sleep 600")));
        String id = machine.start(shell("trap '' TERM; echo $$; sleep 600"));
        String unwanted = machine.firstLine(id);

        machine.stop(id);
        machine.prepare("first");

        assertThat(isAlive(unwanted)).isFalse();
        assertThat(isAlive(wanted)).isTrue();
    }

    @Test
    void aRepeatedPrepareWipesAndAnswersAgain() {
        FakeMachine machine = fixture.connect();
        machine.prepare("second");
        Path since = Path.of(machine.firstLine(machine.start(shell("pwd; sleep 600"))));

        machine.prepare("second");

        assertThat(since).doesNotExist();
    }

    private static Map<String, String> fetch(FakeMachine machine, String runId, String path) throws IOException {
        return Archive.read(
                rest(machine, UUID.randomUUID().toString(), runId, path).toByteArray());
    }

    private static ByteString rest(FakeMachine machine, String transfer, String runId, String path) {
        ByteString archive = ByteString.EMPTY;
        FilePiece piece;
        do {
            piece = machine.read(transfer, runId, path);
            assertThat(piece.getMessage()).isEmpty();
            assertThat(piece.getData().size()).isLessThanOrEqualTo(1 << 20);
            archive = archive.concat(piece.getData());
        } while (!piece.getLast());
        return archive;
    }
}
