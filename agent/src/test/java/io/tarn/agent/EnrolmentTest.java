package io.tarn.agent;

import static io.tarn.agent.AgentFixture.ROOT;
import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.host.Programs;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EnrolmentTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void enrolsOnceAndMeasuresAtEveryStart() throws IOException {
        FakeMachine machine = fixture.connect(fixture.options().flavor("small"));
        fixture.stopAgents();
        fixture.connect(
                fixture.options().cpuMillis(12_000).memoryBytes(1L << 30).joinTokens(() -> {
                    throw new IllegalStateException("No token is needed.");
                }));

        Host first = machine.hellos.get(0).getHost();
        Host second = machine.hellos.get(1).getHost();
        assertThat(machine.enrolment.getFlavor()).isEqualTo("small");
        assertThat(first.getSize().getCpuMillis())
                .isEqualTo(Runtime.getRuntime().availableProcessors() * 1000);
        assertThat(first.getSize().getArchitecture()).isIn("x86_64", "aarch64");
        assertThat(first.getSingleUser()).isEqualTo(!ROOT);
        assertThat(second.getSize().getCpuMillis()).isEqualTo(12_000);
        assertThat(second.getSize().getMemoryBytes()).isEqualTo(1L << 30);
        assertThat(Agent.machineId(fixture.state())).contains("machine-0");
        assertThat(Files.getPosixFilePermissions(fixture.state().resolve("identity")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aLostAnswerMakesNoSecondMachineEvenAcrossARestart() {
        fixture.service.enrolmentAnswersToLose.set(1000);
        fixture.start(fixture.options());
        soon().until(() -> fixture.service.machines.size() == 1);
        fixture.stopAgents();

        fixture.service.enrolmentAnswersToLose.set(1);
        fixture.connect();

        assertThat(fixture.service.machines).hasSize(1);
    }

    @Test
    void anAgentThatGetsNoAnswerSaysWhy() throws IOException {
        URI nobody;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            nobody = URI.create("http://127.0.0.1:" + closed.getLocalPort());
        }

        fixture.start(AgentOptions.builder(nobody, fixture.state()).joinTokens(() -> Optional.of("token")));

        soon().until(() ->
                fixture.notices.stream().anyMatch(notice -> notice.contains("to answer: Connection refused")));
    }

    @Test
    void aCopyOfTheStateBecomesAMachineOfItsOwnAndLeavesTheOriginalAlone() {
        FakeMachine original = fixture.connect();
        String id = original.start(shell("echo kept > result; echo $$; sleep 600"));
        String pid = original.firstLine(id);
        fixture.stopAgents();
        Path copy = fixture.folder.resolve("copy");
        assertThat(Programs.output("cp", "-a", fixture.state().toString(), copy.toString()))
                .isPresent();

        assertThat(fixture.failureOf(fixture.options(copy).joinTokens(Optional::empty)))
                .hasMessageContainingAll("this is a copy", "join token");
        fixture.start(fixture.options(copy).retention(Duration.ZERO));
        FakeMachine clone = fixture.service.machine(1);
        clone.prepare("second");

        assertThat(Agent.formerMachineIds(copy)).containsExactly("machine-0");
        assertThat(clone.hellos.get(0).getRunIdsList()).isEmpty();
        assertThat(fixture.notices).anyMatch(notice -> notice.contains("set aside"));
        assertThat(isAlive(pid)).isTrue();
        assertThat(fixture.connect().read("transfer", id, "result").getData().toStringUtf8())
                .contains("kept");
    }

    @Test
    void anIdentityThatStaysInUseIsGivenUp() {
        FakeMachine original = fixture.connect();
        fixture.stopAgents();
        original.refusal = Reason.MACHINE_IN_USE;

        fixture.start(fixture.options());

        assertThat(fixture.service.machine(1).enrolment.getCredential())
                .isNotEqualTo(original.enrolment.getCredential());
    }

    @Test
    void anUnknownCredentialStopsTheAgentAndIsKept() {
        FakeMachine original = fixture.connect();
        fixture.stopAgents();
        original.refusal = Reason.UNAUTHENTICATED;

        assertThat(fixture.failureOf(fixture.options()))
                .hasMessageContaining("does not know this machine's credential");
        assertThat(Agent.machineId(fixture.state())).contains("machine-0");
    }

    @Test
    void oneAgentHasAStateFolder() {
        fixture.connect();

        assertThat(fixture.failureOf(fixture.options())).isInstanceOf(FolderInUseException.class);
    }

    @Test
    void anOperatorsMistakesGetPlainSentences() {
        Map<String, AgentOptions.Builder> mistakes = Map.of(
                "Start the agent with a join token", fixture.options().joinTokens(Optional::empty),
                "The join token has expired", fixture.options().joinTokens(() -> Optional.of("old")),
                "is not a folder on this host",
                        fixture.options().sharedPaths(List.of(fixture.folder.resolve("absent"))),
                "Unix user", fixture.options().users(Map.of("submitter", "no-such-account")),
                "http://host:8080", AgentOptions.builder(URI.create("localhost:8080"), fixture.state()));

        mistakes.forEach((sentence, options) -> assertThat(fixture.failureOf(options))
                .isInstanceOf(AgentException.class)
                .hasMessageContaining(sentence));
    }
}
