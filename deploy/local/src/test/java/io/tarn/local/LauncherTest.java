package io.tarn.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.local.processes.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarn script, in a checkout of empty files, with scripts in place of java and mvn. */
class LauncherTest {
    private static final String MAVEN = """
            echo build >>builds
            mkdir -p cli/target && : >cli/target/tarn-cli.jar
            for service in gateway *-service; do
              mkdir -p $service/target/quarkus-app && : >$service/target/quarkus-app/quarkus-run.jar
            done
            [ ! -f broken ]
            """;

    @TempDir
    Path folder;

    private Path checkout;
    private String systemPath = System.getenv("PATH");

    private record Result(int status, String output) {}

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = Files.createDirectory(folder.resolve("a checkout")).toRealPath();
        for (String module : List.of(
                "contracts",
                "cli",
                "agent",
                "deploy/local",
                "service-kit/core",
                "service-kit/store",
                "gateway",
                "pool-service",
                "node-service",
                "job-service",
                "event-service")) {
            Files.createDirectories(checkout.resolve(module + "/src/main"));
            Files.createFile(checkout.resolve(module + "/pom.xml"));
        }
        Files.createDirectory(checkout.resolve("deploy/keycloak"));
        Files.createFile(checkout.resolve("pom.xml"));
        Files.copy(Path.of(System.getProperty("tarn.checkout"), "tarn"), checkout.resolve("tarn"));
        Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/tarn"));
        tool("mvn", MAVEN);
        java("17.0.9");
    }

    @Test
    void anOldJdkGetsOneSentence() throws Exception {
        java("1.8.0_402");

        Result result = tarn("up");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.output()).hasLineCount(1).contains("17 or later", "1.8.0_402");
    }

    @Test
    void aHostWithoutPerlGetsOneSentenceBeforeTheBuild() throws Exception {
        Files.createSymbolicLink(
                folder.resolve("bin/readlink"), Path.of(Launch.find("readlink").orElseThrow()));
        systemPath = folder.resolve("nothing").toString();

        assertThat(tarn("up"))
                .isEqualTo(new Result(1, "tarn: Tarn starts jobs through Perl, and there is no perl on PATH.\n"));
    }

    @Test
    void argumentsReachTheCommandAsTheyAre() throws Exception {
        assertThat(tarn("job", "two words", "*", "").output()).endsWith("[job][two words][*][]");
    }

    @Test
    void aClustersAgentIsNotHeldToTheHeapOfOneMachines() throws Exception {
        assertThat(tarn("agent").output()).contains("[-Xmx128m]");
        assertThat(tarn("agent", "kubernetes").output()).doesNotContain("-Xmx");
    }

    @Test
    void onlyUpRebuildsAndOnlyAfterAChange() throws Exception {
        tarn("status");
        tarn("up");
        assertThat(builds()).isEqualTo(1);

        Files.setLastModifiedTime(
                checkout.resolve("job-service/src/main"),
                FileTime.from(Instant.now().plusSeconds(60)));
        tarn("status");
        assertThat(builds()).isEqualTo(1);
        tarn("up");
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void aLockThatCannotBeMadeGetsOneSentence() throws Exception {
        tool("ln", "exit 1");

        Result result = tarn("up");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.output()).hasLineCount(1).contains("target/launcher/lock cannot be made");
    }

    @Test
    void theLockOfAKilledBuildIsTakenOver() throws Exception {
        Path state = Files.createDirectories(checkout.resolve("target/launcher"));
        Files.createSymbolicLink(state.resolve("lock"), Path.of(Integer.toString(Integer.MAX_VALUE)));

        assertThat(tarn("up").status()).isZero();
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildNamesItsLogAndIsTriedAgain() throws Exception {
        Files.createFile(checkout.resolve("broken"));
        Result failed = tarn("up");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.output()).endsWith("The build failed: see " + checkout + "/target/launcher/build.log.\n");

        Files.delete(checkout.resolve("broken"));
        assertThat(tarn("up").status()).isZero();
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void anUnpackedArchiveIsNeverBuilt() throws Exception {
        Files.createDirectories(checkout.resolve("lib/command"));
        Files.createDirectories(checkout.resolve("lib/gateway"));

        assertThat(tarn("up").output()).endsWith("[-jar][" + checkout + "/lib/command/tarn-cli.jar][up]");
        assertThat(checkout.resolve("builds")).doesNotExist();
    }

    @Test
    void aCopyOfTheScriptAloneGetsOneSentence() throws Exception {
        Files.delete(checkout.resolve("pom.xml"));

        assertThat(tarn("status").output()).hasLineCount(1).contains("link to the tarn script");
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds")).size();
    }

    private void java(String version) throws IOException {
        tool("java", "[ \"$1\" = -version ] && echo 'openjdk version \"" + version + "\"' >&2 || printf '[%s]' \"$@\"");
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        Files.writeString(file, "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private Result tarn(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of("/bin/sh", "link"), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("PATH", folder.resolve("bin") + ":" + systemPath);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output);
    }
}
