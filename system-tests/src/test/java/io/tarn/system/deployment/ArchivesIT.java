package io.tarn.system.deployment;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Archives;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.GatedJob;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;

/** The small archives. The shared installation runs from the whole one, so every other system test tries that. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@EnabledIf(value = "io.tarn.system.harness.Archives#arePacked", disabledReason = "-Dquick packs no archives")
class ArchivesIT {
    private final Installation tarn;
    private final Path agent;

    ArchivesIT(Installation tarn) {
        this.tarn = tarn;
        this.agent = Archives.unpack(Archives.AGENT, tarn.folder);
    }

    @Test
    @SuppressWarnings("try")
    void theUnitsCommandEnrolsTheMachineAndItsJobsOutliveARestart() throws IOException {
        List<String> unit = Files.readAllLines(agent.resolve("deploy/systemd/tarn-agent.service"));
        assertThat(unit).contains("KillMode=process", "Delegate=yes", "SuccessExitStatus=143");
        String flavor = TestServers.uniqueName("unit");
        String token = tarn.tarn("machine", "join-token", "--approve").succeeds();
        PoolClient pool = new PoolClient(tarn.admin(), "default", flavor);

        GatedJob job;
        try (Command first = start(unit, flavor, token)) {
            eventually(
                    () -> assertThat(tarn.admin().get("/v1/flavors/" + flavor).status())
                            .as(first.err())
                            .isEqualTo(200));
            job = GatedJob.start(tarn, pool.create(flavor, 1), 0);
            first.close();
            assertThat(first.exitCode()).isEqualTo(143);
        }
        try (Command second = start(unit, flavor, "")) {
            job.end();
            assertThat(pool.await(job.id(), "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
            pool.delete();
        }
    }

    /** The last of two would win, though it were empty. */
    @Test
    void theUnitsSettingsNameEachVariableOnce() throws IOException {
        assertThat(Files.readAllLines(agent.resolve("deploy/systemd/agent.env")))
                .filteredOn(line -> line.startsWith("TARN_"))
                .containsExactly("TARN_ADDRESS=", "TARN_PIN=", "TARN_JOIN_TOKEN=", "TARN_AGENT_OPTIONS=");
    }

    /** As systemd would, with this test's folders in place of the system's. */
    private Command start(List<String> unit, String flavor, String token) {
        String state = tarn.folder.resolve(flavor).toString();
        List<String> words = new ArrayList<>(unit.stream()
                .filter(line -> line.startsWith("ExecStart="))
                .flatMap(line -> Stream.of(line.substring("ExecStart=".length()).split(" ")))
                .map(word -> word.replace("/opt/tarn", agent.toString()).replace("/var/lib/tarn-agent", state))
                .toList());
        assertThat(words.remove("$TARN_AGENT_OPTIONS")).isTrue();
        words.addAll(List.of("--flavor", flavor, "--name", flavor, "--jobs-dir", tarn.folder + "/jobs"));
        return new Command(
                words,
                Map.of("TARN_HOME", state, "TARN_ADDRESS", "http://127.0.0.1:" + tarn.port, "TARN_JOIN_TOKEN", token),
                tarn.folder);
    }

    @Test
    void upInTheAgentsArchiveNamesTheWholeOne() {
        assertThat(new Command(List.of(agent + "/tarn", "up"), Map.of("TARN_HOME", agent + "/home"), tarn.folder)
                        .fails())
                .hasLineCount(1)
                .contains("only the command and the agent", "whole archive");
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        assertThat(complete("rese")).containsExactly("reservation");
        assertThat(complete("job", "su")).containsExactly("submit");
        assertThat(complete("job", "run", "--time-l")).containsExactly("--time-limit");
    }

    private List<String> complete(String... typed) {
        String script = """
                source "$0"
                COMP_WORDS=(tarn "$@") COMP_CWORD=$# COMP_LINE="tarn $*"
                [[ $(complete -p tarn) =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        List<String> words = new ArrayList<>(List.of("bash", "-c", script, agent + "/completion/tarn"));
        words.addAll(List.of(typed));
        return new Command(words, Map.of(), tarn.folder).succeeds().lines().toList();
    }

    @Test
    void theProtoFilesImportOnlyEachOtherAndWhatProtocBrings() {
        Path protos = Archives.unpack(Archives.PROTOS, tarn.folder);

        assertThat(tarn.shell("grep -rh '^import ' \"$1\" | cut -d '\"' -f 2", protos.toString())
                        .lines()
                        .filter(file -> !file.startsWith("google/protobuf/")))
                .contains("tarn/v1/jobs.proto")
                .allSatisfy(file -> assertThat(protos.resolve(file)).isRegularFile());
        assertThat(protos.resolve("google/rpc/status.proto")).content().contains("message Status");
        assertThat(protos.resolve("google/rpc/error_details.proto")).content().contains("message ErrorInfo");
    }
}
