package io.tarn.agent;

import static io.tarn.agent.AgentFixture.finding;
import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.soon;
import static io.tarn.agent.accelerators.AcceleratorOptions.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.health.HealthOptions;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Fault.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HealthTest {
    private static final Duration OFTEN = Duration.ofMillis(50);
    private static final Duration AMPLE = Duration.ofMinutes(5);
    /** Hangs, with a child that has left its session and been orphaned. */
    private static final String HANG =
            "(setsid sleep 600 & echo $! >> \"$0.pids\"); echo $$ >> \"$0.pids\"; echo stuck; exec sleep 600";

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aFailingCheckIsAFaultFromTheFirstHelloUntilItPasses() throws IOException {
        String check =
                fixture.program("fans; $(id)", "yes | head -c 1000000; echo 'Fan 3 is still.' >&2; echo; exit 4");

        FakeMachine machine = fixture.connect(checking(AMPLE, check));

        assertThat(machine.hello(1).getHealth().getFaultsList())
                .containsExactly(Fault.newBuilder()
                        .setKind(Kind.CHECK_FAILED)
                        .setMessage("The check " + check + " ended with exit code 4: Fan 3 is still.")
                        .build());
        fixture.program("fans; $(id)", "exit 0");
        assertThat(machine.faults(0)).isEmpty();
        assertThat(machine.hellos).hasSize(1);
    }

    @Test
    void aCheckThatCannotStartIsAFault() {
        assertThat(fixture.connect(checking(AMPLE, "true; true", "/etc/passwd")).faults(2))
                .map(Fault::getMessage)
                .satisfiesExactly(
                        missing -> assertThat(missing).contains("true; true", "cannot be started"),
                        notAProgram -> assertThat(notAProgram).contains("/etc/passwd", "cannot be started"));
    }

    @Test
    void aHungCheckIsKilledWithItsChildren() throws IOException {
        String check = fixture.program("check", HANG);

        FakeMachine machine = fixture.connect(checking(Duration.ofSeconds(2), check));

        assertThat(machine.faults(1).get(0).getMessage()).endsWith("did not end within 2 s: stuck");
        assertThat(pids(check).subList(0, 2)).noneMatch(AgentFixture::isAlive);
    }

    @Test
    void aCheckThatIsUnderWayHoldsUpNoJobAndEndsWithTheAgent() throws IOException {
        String check = fixture.program("check", "exit 0");
        FakeMachine machine = fixture.connect(checking(AMPLE, check));
        fixture.program("check", HANG);
        soon().until(() -> pids(check).size() == 2);

        assertThat(machine.output(run("echo", "on time"))).isEqualTo("on time\n");

        assertThat(pids(check)).hasSize(2).allMatch(AgentFixture::isAlive);
        fixture.stopAgents();
        soon().until(() -> pids(check).stream().noneMatch(pid -> isAlive(pid)));
    }

    @Test
    void aDiskWithLessThanItsThresholdIsFull() {
        FakeMachine machine = fixture.connect(
                fixture.options().health(new HealthOptions(List.of(), AMPLE, AMPLE, Long.MAX_VALUE / 2)));

        assertThat(machine.faults(1).get(0).getKind()).isEqualTo(Kind.DISK_FULL);
    }

    @Test
    void gpusAreOfferedAndMissedAndANewDriverIsTold() throws IOException {
        FakeMachine machine =
                fixture.connect(checking(AMPLE).accelerators(finding(nvidiaSmi("1.0", "GPU-a", "GPU-b"), NONE)));
        Host host = machine.host();
        assertThat(host.getAcceleratorsList()).map(Accelerator::getUuid).containsExactly("GPU-a", "GPU-b");
        assertThat(host.getSize().getAccelerators()).isEqualTo(2);
        assertThat(host.getSize().getAcceleratorModel()).isEqualTo("Big");

        nvidiaSmi("1.0", "GPU-b");
        assertThat(machine.faults(1).get(0).getAccelerator()).isEqualTo("GPU-a");

        nvidiaSmi("2.0", "GPU-a", "GPU-b");
        assertThat(machine.hello(2).getHost())
                .isEqualTo(host.toBuilder().setDriverVersion("2.0").build());
        assertThat(machine.faults(0)).isEmpty();
    }

    @Test
    void aFailingNvidiaSmiIsAFaultAndKeepsTheGpusOnOffer() throws IOException {
        FakeMachine machine = fixture.connect(checking(AMPLE).accelerators(finding(nvidiaSmi("1.0", "GPU-a"), NONE)));

        fixture.program("nvidia-smi", "echo 'No handle for the device.'; exit 15");

        Fault fault = machine.faults(1).get(0);
        assertThat(fault.getKind()).isEqualTo(Kind.DEVICE_FAULT);
        assertThat(fault.getMessage()).endsWith("nvidia-smi ended with exit code 15: No handle for the device.");
        assertThat(machine.hellos).hasSize(1);
    }

    @Test
    void aHungNvidiaSmiDoesNotKeepTheAgentFromConnecting() throws IOException {
        FakeMachine machine = fixture.connect(
                checking(Duration.ofSeconds(1)).accelerators(finding(fixture.program("nvidia-smi", HANG), NONE)));

        assertThat(machine.faults(1).get(0).getMessage()).contains("did not end within 1 s");
        assertThat(machine.host().getAcceleratorsList()).isEmpty();
    }

    private AgentOptions.Builder checking(Duration timeout, String... programs) {
        return fixture.options().health(new HealthOptions(List.of(programs), OFTEN, timeout, 0));
    }

    private String nvidiaSmi(String driver, String... uuids) throws IOException {
        StringBuilder report = new StringBuilder("<nvidia_smi_log><driver_version>" + driver + "</driver_version>");
        for (String uuid : uuids) {
            report.append("<gpu><product_name>Big</product_name><uuid>" + uuid + "</uuid></gpu>");
        }
        return fixture.program("nvidia-smi", "[ \"$*\" = '-q -x' ] && echo '" + report + "</nvidia_smi_log>'");
    }

    private static List<String> pids(String program) throws IOException {
        Path file = Path.of(program + ".pids");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }
}
