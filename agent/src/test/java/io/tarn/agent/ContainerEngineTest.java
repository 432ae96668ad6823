package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.v1.RunEnd;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With scripts in place of an engine. */
class ContainerEngineTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void withNoEngineAJobThatNamesAnImageIsNotRunOnTheHost() {
        FakeMachine machine = fixture.connect();

        RunEnd end = machine.runToEnd(run("true").setImage("localhost/tools"));

        assertThat(machine.host().getContainerEngine()).isEmpty();
        assertThat(end.getCause()).isEqualTo(RunEnd.Cause.START_FAILED);
        assertThat(end.getMessage()).contains("no container engine");
    }

    @Test
    void anEngineThatIsOldOrDoesNotAnswerStopsTheAgent() throws IOException {
        assumeTrue(AgentFixture.ROOT, "Containers need root.");

        assertThat(fixture.failureOf(with("echo 'Docker version 20.10.24, build 297e128'")))
                .hasMessageContaining("docker 20, and Tarn needs 25");
        assertThat(fixture.failureOf(with("""
                        [ "$1" = --version ] && exec echo 'Docker version 27.0.1'
                        echo 'Cannot connect to the Docker daemon'; exit 1"""))).hasMessageContaining("Cannot connect to the Docker daemon");
    }

    @Test
    void aContainerThatIsNotConfinedGetsNoneOfTheJob() throws IOException {
        assumeTrue(AgentFixture.ROOT, "Containers need root.");
        FakeMachine machine = fixture.connect(with("""
                case $1 in
                    --version) echo 'Docker version 27.0.1' ;;
                    info) echo 'storage overlay2 /nowhere' ;;
                    run) echo $$ > "$0.pid"; echo ready; exec cat > "$0.read" ;;
                    container) cat "$0.pid" ;;
                esac"""));

        RunEnd end = machine.runToEnd(run("true").setImage("localhost/tools"));

        assertThat(machine.host().getContainerEngine()).isEqualTo("docker");
        assertThat(end.getCause()).isEqualTo(RunEnd.Cause.START_FAILED);
        assertThat(end.getMessage()).contains("as the job's Unix user alone");
        assertThat(fixture.folder.resolve("engine.read")).isEmptyFile();
    }

    private AgentOptions.Builder with(String script) throws IOException {
        return fixture.options()
                .containers(new ContainerOptions(fixture.program("engine", script), List.of(), "nvidia.com/gpu"));
    }
}
