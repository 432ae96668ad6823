package io.tarn.agent;

import static io.tarn.agent.AgentFixture.finding;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.step;
import static io.tarn.agent.accelerators.AcceleratorOptions.NONE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.accelerators.AcceleratorOptions;
import io.tarn.agent.accelerators.ListedDevices;
import io.tarn.agent.health.HealthOptions;
import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real agent whose nvidia-smi and npu-smi are scripts. */
class DevicesTest {
    private static final Duration AMPLE = Duration.ofMinutes(5);

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aReadingHasTheMachineAndEachDeviceWithTheRunsThatHoldIt() throws IOException {
        FakeMachine machine = connect(finding(nvidiaSmi(0), NONE));
        String id = machine.start(run("sleep", "600").addAcceleratorIndexes(1).addAcceleratorUuids("GPU-b"));

        Reading reading = machine.reading(taken -> taken.getRunsCount() == 1
                && taken.hasCpuMillis()
                && taken.getAccelerators(1).hasUtilizationPercent());

        assertThat(reading.getMemoryUsedBytes()).isBetween(1L, reading.getMemoryTotalBytes());
        assertThat(reading.getDiskUsedBytes()).isBetween(1L, reading.getDiskTotalBytes());
        assertThat(reading.getAccelerators(0).getRunIdsList()).isEmpty();
        assertThat(reading.getAccelerators(1).getRunIdsList()).containsExactly(id);
        assertThat(reading.getAccelerators(1).getUtilizationPercent()).isEqualTo(80);
    }

    @Test
    void whileTheProgramHangsReadingsAndJobsGoOnAndNoOldValueIsRepeated() throws IOException {
        FakeMachine machine = connect(finding(nvidiaSmi(0), NONE));
        String hung = fixture.program("nvidia-smi", "touch \"$0.hung\"; exec sleep 600");
        FakeNodeService.soon().until(() -> Files.exists(Path.of(hung + ".hung")));

        Reading reading = machine.reading(taken -> !taken.getAccelerators(1).hasUtilizationPercent());

        assertThat(reading.hasMemoryUsedBytes()).isTrue();
        assertThat(reading.getAcceleratorsList())
                .map(AcceleratorReading::getUuid)
                .containsExactly("GPU-a", "GPU-b");
        assertThat(machine.output(run("echo", "on time"))).isEqualTo("on time\n");
    }

    @Test
    void anUncorrectableErrorIsAFaultOfItsGpuUntilAReset() throws IOException {
        FakeMachine machine = connect(finding(nvidiaSmi(2), NONE));

        Fault fault = machine.faults(1).get(0);
        assertThat(fault.getKind()).isEqualTo(Fault.Kind.DEVICE_FAULT);
        assertThat(fault.getAccelerator()).isEqualTo("GPU-b");
        assertThat(fault.getMessage()).contains("Accelerator 1", "2 uncorrectable ECC errors");
        nvidiaSmi(0);
        assertThat(machine.faults(0)).isEmpty();
    }

    @Test
    void anXidOfHardwareIsAFaultAndAnApplicationsIsNot() throws IOException {
        Path log = Files.writeString(fixture.folder.resolve("kern.log"), "NVRM: Xid (PCI:0000:0a:00): 31, pid=1\n");
        FakeMachine machine = connect(new AcceleratorOptions(nvidiaSmi(0), NONE, List.of(), log.toString(), AMPLE));
        assertThat(machine.reading(taken -> taken.getAccelerators(0).getLastXid() == 31)
                        .getAccelerators(0)
                        .getHealthy())
                .isTrue();
        assertThat(machine.hello(1).getHealth().getFaultsList()).isEmpty();

        Files.writeString(log, "NVRM: Xid (PCI:0000:0b:00): 79, pid=1, GPU has fallen off the bus.\n", APPEND);

        assertThat(machine.faults(1).get(0).getAccelerator()).isEqualTo("GPU-b");
    }

    @Test
    void npusAreOfferedAndGivenByTheirLogicalIdsAndTheirHealthIsHeeded() throws IOException {
        FakeMachine machine = connect(finding(NONE, npuSmi("OK")));
        String print = "echo \"$ASCEND_RT_VISIBLE_DEVICES/$CUDA_VISIBLE_DEVICES\"";

        assertThat(machine.host().getAcceleratorsList())
                .map(Accelerator::getUuid)
                .containsExactly("NPU-6-0", "NPU-9-0");
        assertThat(machine.host().getSize().getAcceleratorModel()).isEqualTo("310");
        assertThat(machine.output(shell(print)
                        .addAllAcceleratorIndexes(List.of(1, 0))
                        .addAllAcceleratorUuids(List.of("NPU-9-0", "NPU-6-0"))))
                .isEqualTo("3,4/\n");
        assertThat(machine.output(shell(print).putEnvironment("ASCEND_RT_VISIBLE_DEVICES", "3")))
                .isEqualTo("/\n");

        npuSmi("Alarm");
        assertThat(machine.faults(1).get(0).getAccelerator()).isEqualTo("NPU-9-0");
        npuSmi("OK");
        assertThat(machine.faults(0)).isEmpty();
    }

    @Test
    void aNamedProgramThatIsMissingIsAFault() {
        FakeMachine machine =
                connect(finding(NONE, fixture.folder.resolve("npu-smi").toString()));

        assertThat(machine.faults(1).get(0).getMessage()).contains("npu-smi", "cannot be started");
    }

    @Test
    void withDevicesListedNoProgramIsEverRun() throws IOException {
        String program = fixture.program("smi", "touch \"$0.ran\"");
        List<AcceleratorReading> listed = ListedDevices.parse(List.of("uuid=GPU-a,model=Big"));
        FakeMachine machine = connect(new AcceleratorOptions(program, program, listed, NONE, AMPLE));

        assertThat(machine.provision(step(Provision.Action.WIPE)).getHost().getAcceleratorsList())
                .map(Accelerator::getUuid)
                .containsExactly("GPU-a");
        machine.prepare("other");
        assertThat(machine.reading(taken -> true).getAcceleratorsList()).isEqualTo(listed);
        assertThat(Path.of(program + ".ran")).doesNotExist();
    }

    private FakeMachine connect(AcceleratorOptions accelerators) {
        fixture.service.readingMillis = 100;
        return fixture.connect(fixture.options()
                .accelerators(accelerators)
                .health(new HealthOptions(List.of(), Duration.ofMillis(100), AMPLE, 0)));
    }

    private String nvidiaSmi(int uncorrectable) throws IOException {
        return fixture.program("nvidia-smi", """
                echo '<nvidia_smi_log>
                  <gpu id="00000000:0A:00.0"><uuid>GPU-a</uuid></gpu>
                  <gpu id="00000000:0B:00.0"><uuid>GPU-b</uuid>
                    <utilization><gpu_util>80 %</gpu_util></utilization>
                    <ecc_errors><volatile><dram_uncorrectable>COUNT</dram_uncorrectable></volatile></ecc_errors>
                  </gpu>
                </nvidia_smi_log>'""".replace("COUNT", Integer.toString(uncorrectable)));
    }

    private String npuSmi(String health) throws IOException {
        return fixture.program("npu-smi", """
                [ "$*" = info ] && echo '
                | NPU   Name   | Health |
                | Chip  Device | Bus-Id |
                | 6     310    | OK     |
                | 0     3      | NA     |
                | 9     310    | STATE  |
                | 0     4      | NA     |'""".replace("STATE", health));
    }
}
