package io.tarn.agent;

import static io.tarn.agent.AgentFixture.freePort;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static io.tarn.agent.LimitsTest.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.Duration;
import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.containers.Mount;
import io.tarn.agent.host.Disk;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under a real engine. */
class ContainersTest {
    @RegisterExtension
    static final PrivateEngine ENGINE = new PrivateEngine();

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    private Path shared;

    @BeforeEach
    void shareAFolder() throws IOException {
        shared = fixture.openFolder("shared");
    }

    @AfterEach
    void nothingIsLeft() {
        assertThat(ENGINE.containers()).isEmpty();
        assertThat(fixture.state().resolve("containers")).isEmptyDirectory();
    }

    @Test
    void aJobRunsInItsImageAsItsOwnUserWithNothingAdded() {
        FakeMachine machine = connect();
        String host = machine.output(shell("id -u; id -G; ulimit -n"));

        RunEnd end = machine.runToEnd(contained("""
                id -u; id -G; ulimit -n
                echo $FROM_IMAGE $PATH $TARN_JOB_ID $(umask) $(cat) >&2
                grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2 | xargs
                [ "$(whoami)" = "$USER" ] && touch ~/mine && echo last > /dev/stdout
                exit 3"""));

        assertThat(machine.host().getContainerEngine()).isEqualTo(PrivateEngine.NAME);
        assertThat(machine.log(end.getRunId()))
                .isEqualTo(host + "yes /image:/bin job-1 0022\n0000000000000000 0000000000000000 1\nlast\n");
        assertThat(end.getCause()).isEqualTo(Cause.EXITED);
        assertThat(end.getExitCode()).isEqualTo(3);
        assertThat(machine.starts).containsKey(end.getRunId());
    }

    @Test
    void wordsAndVariablesArriveAsTheyAreAndTheEngineSeesNeither() throws IOException {
        String awkward = "--privileged 'a' \"b\" $(id) `id` \\ é\r\n\u0010\u0011 hush-hush\n";
        String large = "x".repeat(100_000);

        String log = connect()
                .output(run("sh", "-c", "printf %s \"$1$ODD$CONTAINER_HOST${#LARGE}\"", "sh", awkward)
                        .setImage(PrivateEngine.IMAGE)
                        .putEnvironment("ODD", awkward)
                        .putEnvironment("CONTAINER_HOST", "hush-hush")
                        .putEnvironment("LARGE", large));

        assertThat(log).isEqualTo(awkward + awkward + "hush-hush100000");
        assertThat(ENGINE.given()).contains("--name=tarn-run-").doesNotContain("hush-hush");
    }

    @Test
    void itHasItsUploadTheOperatorsMountsAndItsOwnDevicesAndNoMore() throws IOException {
        Path models = fixture.openFolder("models");
        Files.writeString(models.resolve("weights"), "heavy\n");
        fixture.service.uploads.put(
                "key", new Archive().file("input", 0644, "uploaded\n").bytes());
        FakeMachine machine = connect(Mount.parse(models + ":/models:ro"));
        RunSpec.Builder job = contained("""
                cat input /models/weights; touch /models/new 2>/dev/null || echo read-only
                ls $AROUND; ls /dev/gpu*; echo $CUDA_VISIBLE_DEVICES; echo made > result""");

        RunEnd end = machine.runToEnd(job.putEnvironment("AROUND", fixture.folder.toString())
                .setUploadKey("key")
                .addAcceleratorIndexes(1));

        assertThat(machine.log(end.getRunId()).lines())
                .containsExactly("uploaded", "heavy", "read-only", "host", "shared", "/dev/gpu1", "0");
        assertThat(Archive.read(
                        machine.read("copy", end.getRunId(), "result").getData().toByteArray()))
                .containsValue("made\n");
    }

    @Test
    void aSecretReachesTheJobAndNotItsLog() {
        String log = connect()
                .output(contained("printf %s \"${#TOKEN} $TOKEN hush\"").putSecrets("TOKEN", "hush-hush"));

        assertThat(log).isEqualTo("9 *** hush");
    }

    @Test
    void aWorkdirMustBeShared() throws IOException {
        FakeMachine machine = connect();
        Files.createSymbolicLink(shared.resolve("out"), Path.of("/etc"));

        machine.runToEnd(contained("echo here > note").setWorkdir(shared.toString()));
        RunEnd outside = machine.runToEnd(contained("true").setWorkdir(shared + "/out"));

        assertThat(shared.resolve("note")).hasContent("here");
        assertThat(outside.getCause()).isEqualTo(Cause.START_FAILED);
        assertThat(outside.getMessage()).contains("outside this machine's shared paths");
    }

    @Test
    void whatCannotStartSaysWhy() {
        FakeMachine machine = connect();

        RunEnd noName = machine.runToEnd(run("true").setImage("dir:" + shared));
        RunEnd noDevice = machine.runToEnd(contained("true").addAcceleratorIndexes(7));
        RunEnd noProgram = machine.runToEnd(run("train").setImage(PrivateEngine.IMAGE));

        assertThat(Stream.of(noName, noDevice).map(RunEnd::getCause)).containsOnly(Cause.START_FAILED);
        assertThat(noName.getMessage()).contains("[REGISTRY/]NAME");
        assertThat(noDevice.getMessage()).contains("tarn.test/gpu=7");
        assertThat(noProgram.getExitCode()).isEqualTo(127);
        assertThat(machine.log(noProgram.getRunId())).contains("train: not found");
    }

    @Test
    void podmanRefusesAnImageThatIsBarredOrWhoseAnnotationsAddressTheRuntime() {
        FakeMachine machine = connect();
        assumeTrue(PrivateEngine.NAME.equals("podman"), "Docker bars no registry, and passes on no annotation.");

        RunEnd barred = machine.runToEnd(run("true").setImage("localhost/missing"));
        RunEnd annotated = machine.runToEnd(run("true").setImage("localhost/annotated"));

        assertThat(Stream.of(barred, annotated).map(RunEnd::getCause)).containsOnly(Cause.START_FAILED);
        assertThat(barred.getMessage()).contains("cannot be started", "localhost/missing");
        assertThat(annotated.getMessage()).contains("annotation run.oci.example");
    }

    @Test
    void anImagesLinksMakeNothingInTheHostsFolders() throws IOException {
        Path models = fixture.openFolder("models");
        Files.writeString(models.resolve("weights"), "heavy\n");
        String image = ENGINE.image("linked", """
                ln -sf /out/file etc/passwd
                ln -s /out/hosts etc/hosts
                mkdir -p srv/a opt; ln -s /opt/models srv/a/models""");
        FakeMachine machine = connect(Mount.parse(shared + ":/out"), Mount.parse(models + ":/srv/a/models:ro"));

        String log = machine.output(
                shell("cat /srv/a/models/weights; touch /out/own").setImage(image));

        assertThat(shared.toFile().list()).containsExactly("own");
        assertThat(log).isEqualTo("heavy\n");
    }

    @Test
    void aShellThatNeverAnswersGetsNoFolderAndIsEnded() {
        String image = ENGINE.image("silent", """
                rm bin/sh
                printf '#!/bin/ash\\ntouch /out/early; exec sleep 600' > bin/sh
                chmod 755 bin/sh""");
        ContainerOptions impatient =
                ENGINE.options(Mount.parse(shared + ":/out")).withGreeting(java.time.Duration.ofSeconds(2));

        RunEnd end = fixture.connect(fixture.options().containers(impatient))
                .runToEnd(run("true").setImage(image));

        assertThat(end.getCause()).isEqualTo(Cause.START_FAILED);
        assertThat(end.getMessage()).contains("has not answered within 2 seconds");
        assertThat(shared).isEmptyDirectory();
    }

    @Test
    void onAKernelThatCannotMountLaterTheEngineMounts() throws IOException {
        Path licence = Files.writeString(fixture.openFolder("models").resolve("licence"), "free\n");
        Disk.setMode(licence, 0644);
        FakeMachine machine = fixture.connect(fixture.options()
                .sharedPaths(List.of(shared))
                .containers(ENGINE.options(Mount.parse(licence + ":/etc/licence:ro"))
                        .withKernel("5.4.0")));

        machine.runToEnd(contained("cp /etc/licence mine && cp mine " + shared));

        assertThat(shared.resolve("mine")).hasContent("free");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMountMayBeAFileOrLieInAnother(boolean hasAPlace) throws IOException {
        Path models = fixture.openFolder("models");
        Path licence = Files.writeString(models.resolve("licence"), "free\n");
        Disk.setMode(licence, 0666);
        if (hasAPlace) {
            Files.createDirectory(shared.resolve("in"));
        }
        FakeMachine machine =
                connect(Mount.parse(models + ":" + shared + "/in:ro"), Mount.parse(licence + ":/etc/licence"));
        RunSpec.Builder job = contained("echo libre >> /etc/licence; cat in/licence; touch in/new 2>/dev/null || pwd")
                .setWorkdir(shared.toString());

        assertThat(machine.output(job)).isEqualTo("free\nlibre\n" + shared + "\n");
    }

    @Test
    void aCommandRunsInTheContainerAsTheJobDoesEvenUnderALaterAgent() throws IOException {
        String where = """
                echo $(id; pwd; umask; ulimit -n; ls /dev/gpu*; echo $FROM_IMAGE $PATH $COLOUR $CUDA_VISIBLE_DEVICES
                    for kind in /proc/self/ns/*; do readlink $kind; done; cat /proc/self/oom_score_adj
                    grep -v -e systemd -e '^0:' /proc/self/cgroup; grep -E '^(Cap|NoNewPrivs)' /proc/self/status)""";
        FakeMachine machine = connect();
        String job = machine.start(contained(where + "; exec sleep 600")
                .putSecrets("COLOUR", "aquamarine")
                .addAcceleratorIndexes(1));
        String jobs = machine.firstLine(job).replace("***", "aquamarine");
        fixture.stopAgents();
        connect().hello(2);

        assertThat(machine.exec(job, "sh", "-c", where).wholeOutput()).isEqualTo(jobs + "\n");
        assertThat(machine.exec(job, "ls", "/proc/self/fd").wholeOutput()).isEqualTo("0\n1\n2\n3\n");
        FakeTunnel command = machine.exec(job, "sh", "-c", "tr a-z A-Z; echo warned > /dev/stderr; exit 7")
                .given("quiet");
        assertThat(command.end().getExitCode()).isEqualTo(7);
        assertThat(command.wholeOutput()).isEqualTo("QUIET");
        assertThat(command.text(TunnelPiece::getErrorOutput)).isEqualTo("warned\n");
        assertThat(machine.exec(job, "perl", "-v").end().getExitCode()).isEqualTo(127);
        assertThat(machine.log(job)).doesNotContain("QUIET", "warned");
        assertThat(ENGINE.given()).doesNotContain("aquamarine");
        machine.stop(job);
        machine.end(job);
    }

    @Test
    void aCommandEndsWithItsCallerOrItsRunAndHasTheGraceToo() {
        fixture.grace = java.time.Duration.ofSeconds(2);
        FakeMachine machine = connect();
        String job = machine.start(contained("echo up; exec sleep 600").setWorkdir(shared.toString()));
        machine.firstLine(job);

        FakeTunnel left = machine.exec(job, "sh", "-c", "echo $$; exec sleep 600");
        String process = left.firstLine();
        left.order(TunnelOrder.newBuilder().setClose(true));
        soon().until(() -> machine.exec(job, "kill", "-0", process).end().getExitCode() != 0);

        machine.exec(job, "sh", "-c", "trap 'touch saved; exit' TERM; echo up; sleep 600 & wait")
                .firstLine();
        FakeTunnel stubborn = machine.exec(job, "sh", "-c", "trap '' TERM; echo up; exec sleep 600");
        stubborn.firstLine();
        machine.stop(job);

        assertThat(machine.end(job).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(shared.resolve("saved")).exists();
        assertThat(stubborn.end()).matches(last -> last.getRunEnded() || last.getExitCode() == 137);
        assertThat(machine.exec(job, "true").refusal()).isEqualTo(Reason.JOB_NOT_RUNNING);
    }

    @Test
    void aForwardReachesTheJobsServerAndACommandsAndNoOther() throws IOException {
        Files.writeString(shared.resolve("index.html"), "served");
        FakeMachine machine = connect();
        int jobs = freePort();
        String job = machine.start(
                contained("httpd -p 127.0.0.1:" + jobs + "; echo up; sleep 600").setWorkdir(shared.toString()));
        machine.firstLine(job);
        int commands = freePort();
        machine.exec(job, "httpd", "-f", "-p", "127.0.0.1:" + commands);
        soon().until(() -> machine.forward(job, commands).refusal() == Reason.REASON_UNSPECIFIED);

        assertThat(List.of(jobs, commands))
                .map(port -> machine.forward(job, port).given("GET / HTTP/1.0\r\n\r\n"))
                .allSatisfy(forward -> assertThat(forward.wholeOutput()).endsWith("served"));
        try (ServerSocket hosts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(machine.forward(job, hosts.getLocalPort()).refusal()).isEqualTo(Reason.PORT_NOT_OPEN);
        }
        machine.stop(job);
        machine.end(job);
    }

    @Test
    void aCancelGivesEveryProcessItsGrace() {
        fixture.grace = java.time.Duration.ofMinutes(5);
        FakeMachine machine = connect();
        String id = machine.start(contained("""
                setsid sh -c 'save() { while kill -0 $PPID 2>/dev/null; do sleep 0.01; done; sleep 0.1; echo saved; }
                    trap "save; exit" TERM; echo up; while :; do sleep 600 & wait; done' &
                wait"""));
        machine.firstLine(id);

        machine.stop(id);

        assertThat(machine.end(id).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.end(id).getExitCode()).isEqualTo(143);
        assertThat(machine.log(id)).endsWith("saved\n");
    }

    @Test
    void aJobThatIgnoresTermIsKilledAndAPullIsEndedToo() throws IOException {
        FakeMachine machine = connect();
        String deaf = machine.start(contained("trap '' TERM; echo up; sleep 600"));
        machine.firstLine(deaf);
        machine.stop(deaf);

        try (ServerSocket registry = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            registry.setSoTimeout(60_000);
            RunSpec.Builder slow = run("true").setImage("127.0.0.1:" + registry.getLocalPort() + "/slow");
            String pulling = machine.start(slow);
            try (Socket unanswered = registry.accept()) {
                assertThat(unanswered.getInputStream().read()).isNotNegative();
                machine.stop(pulling);
                assertThat(machine.end(pulling).getCause()).isEqualTo(Cause.STOPPED);
            }
            assertThat(machine.starts).doesNotContainKey(pulling);
        }
        assertThat(machine.end(deaf).getExitCode()).isEqualTo(137);
    }

    @Test
    void theTimeLimitEndsIt() {
        RunEnd end = connect()
                .runToEnd(contained("sleep 600")
                        .setTimeLimit(Duration.newBuilder().setSeconds(2)));

        assertThat(end.getCause()).isEqualTo(Cause.TIME_LIMIT);
    }

    @Test
    void itIsHeldToItsLimitsAndMeasured() {
        FakeMachine machine = connect();
        Enforcement here = machine.host().getEnforcement();
        assumeTrue(here.getCpu() && here.getMemory(), here.getMessage());

        RunEnd greedy = machine.runToEnd(
                contained("exec dd if=/dev/zero of=/dev/null bs=200M count=1").setMemoryBytes(32 * MIB));
        RunEnd hoarder =
                machine.runToEnd(contained("cat /dev/zero > /dev/shm/all").setMemoryBytes(32 * MIB));
        RunEnd fits = machine.runToEnd(contained("dd if=/dev/zero of=/dev/null bs=40M count=1")
                .setMemoryBytes(128 * MIB)
                .setCpuMillis(50));

        assertThat(List.of(greedy, hoarder)).allSatisfy(end -> {
            assertThat(end.getCause()).isEqualTo(Cause.EXITED);
            assertThat(end.getExitCode()).isEqualTo(137);
            assertThat(end.getUsage().getOutOfMemory()).isTrue();
            assertThat(end.getUsage().getMemoryLimitBytes()).isEqualTo(32 * MIB);
        });
        assertThat(fits.getExitCode()).isZero();
        assertThat(fits.getUsage().getOutOfMemory()).isFalse();
        assertThat(fits.getUsage().getMemoryBytes().getPeak()).isBetween(40.0 * MIB, 64.0 * MIB);
        assertThat(fits.getUsage().getCpuSeconds()).isPositive();
        assertThat(fits.getUsage().getThrottledSeconds()).isPositive();
    }

    @Test
    void itIsReadWhileItRunsAndOutlivesItsAgent() throws IOException {
        fixture.service.readingMillis = 100;
        Path gate = shared.resolve("gate");
        FakeMachine machine = connect();
        String id = machine.start(
                contained("sleep 600 & echo up; until [ -e " + gate + " ]; do sleep 0.02; done; echo on; exit 5"));
        machine.reading(reading -> reading.getRunsList().stream().anyMatch(run -> run.getMemoryBytes() > 0));
        machine.firstLine(id);
        fixture.stopAgents();

        Files.createFile(gate);
        soon().until(() -> entry(id).end().isPresent());

        assertThat(connect().end(id).getExitCode()).isEqualTo(5);
        assertThat(machine.log(id)).isEqualTo("up\non\n");
    }

    @Test
    void aContainerWhoseKeeperIsKilledIsRemovedWithOrWithoutAnAgentAtTheTime() throws IOException {
        FakeMachine machine = connect();
        String first = machine.start(contained("echo up; sleep 600"));
        String second = machine.start(contained("echo up; sleep 600"));
        machine.firstLine(first);
        machine.firstLine(second);

        killKeeper(first);
        assertThat(machine.end(first).getCause()).isEqualTo(Cause.LOST);
        fixture.stopAgents();
        killKeeper(second);

        assertThat(connect().end(second).getCause()).isEqualTo(Cause.LOST);
    }

    @Test
    void aContainerThatIsKilledFromOutsideIsLost() {
        FakeMachine machine = connect();
        String id = machine.start(contained("echo up; sleep 600"));
        machine.firstLine(id);

        ENGINE.ask("kill", "tarn-run-" + id);

        assertThat(machine.end(id).getCause()).isEqualTo(Cause.LOST);
        assertThat(machine.end(id).getMessage()).contains("ended from outside");
    }

    private FakeMachine connect(Mount... mounts) {
        return fixture.connect(fixture.options().sharedPaths(List.of(shared)).containers(ENGINE.options(mounts)));
    }

    private static RunSpec.Builder contained(String script) {
        return shell(script).setImage(PrivateEngine.IMAGE);
    }

    private Entry entry(String id) throws IOException {
        return Journal.open(fixture.state().resolve("journal")).find(id).orElseThrow();
    }

    private void killKeeper(String id) throws IOException {
        ProcessHandle.of(Long.parseLong(entry(id).value(Entry.KEEPER).orElseThrow()))
                .orElseThrow()
                .destroyForcibly();
    }
}
