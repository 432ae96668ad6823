package io.tarn.agent.simulation;

import static io.tarn.agent.FakeNodeService.JOIN_TOKEN;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.soon;
import static io.tarn.agent.FakeNodeService.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.FakeMachine;
import io.tarn.agent.FakeNodeService;
import io.tarn.agent.host.Disk;
import io.tarn.agent.session.Trust;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provision.Action;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Fault.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Steps and orders, on one machine with two accelerators whose steps take no time. */
class SimulatedLifeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    private FakeNodeService service;
    private Simulator simulator;
    private FutureTask<Boolean> running;
    private FakeMachine machine;
    private Host first;

    @BeforeEach
    void setUp() throws Exception {
        service = new FakeNodeService();
        enrol(2, AddressRange.DEFAULT);
        start();
        machine = service.machine(0);
        first = machine.host();
        order(new Order.Slow(Duration.ZERO));
    }

    @AfterEach
    void tearDown() throws Exception {
        stop();
        service.close();
    }

    @Test
    void aRebootLosesTheRunsAndIsDoneOnceForEachId() {
        String run = startRun();
        Provision.Builder reboot = step(Action.REBOOT);

        Provisioned outcome = machine.provision(reboot);

        assertThat(outcome)
                .isEqualTo(Provisioned.newBuilder().setId(reboot.getId()).build());
        assertThat(machine.host().getBootId()).isNotEqualTo(first.getBootId());
        assertThat(machine.end(run).getCause()).isEqualTo(Cause.LOST);
        assertThat(machine.end(run).hasExitCode()).isFalse();
        assertThat(machine.provision(reboot)).isEqualTo(outcome);
        assertThat(machine.hellos).hasSize(2);
    }

    @Test
    void anInstallationForgetsTheRunsAndOutlastsTheSimulator() throws Exception {
        startRun();
        order(new Order.Slow(Duration.ofHours(1)));
        Provision.Builder install =
                step(Action.INSTALL_SYSTEM).setOperatingSystem("Odd \"OS\" 模").setDriverVersion("2.0");
        machine.ask(install);
        machine.prepare("first");
        restart();
        assertThat(machine.hello(2).getHost()).isEqualTo(first);

        order(new Order.Slow(Duration.ZERO));

        Hello back = machine.hello(3);
        assertThat(back.getRunIdsList()).isEmpty();
        assertThat(back.getHost().getBootId()).isNotEqualTo(first.getBootId());
        assertThat(back.getHost().getOperatingSystem()).isEqualTo("Odd \"OS\" 模");
        assertThat(back.getHost().getDriverVersion()).isEqualTo("2.0");
        restart();
        assertThat(machine.hello(4).getHost()).isEqualTo(back.getHost());
        assertThat(machine.provision(install).getFailure()).isEmpty();
        assertThat(machine.hellos).hasSize(4);
    }

    @Test
    void aWipeStopsTheRunsWithoutAReboot() {
        String run = startRun();

        assertThat(machine.provision(step(Action.WIPE)).getHost()).isEqualTo(first);
        assertThat(machine.end(run).getCause()).isEqualTo(Cause.STOPPED);
    }

    @Test
    void aStepFailsLoudlyOrQuietlyUntilTheMachineIsRevived() throws InterruptedException {
        order(new Order.Fail(Action.INSTALL_DRIVER, false));
        assertThat(installDriver().getFailure()).contains("told to fail");
        order(new Order.Fail(Action.INSTALL_DRIVER, true));
        assertThat(installDriver().getFailure()).isEmpty();
        assertThat(machine.hellos).hasSize(1);

        order(new Order.Revive());

        assertThat(installDriver().getFailure()).isEmpty();
        assertThat(machine.host().getDriverVersion()).isEqualTo("2.0");
    }

    @Test
    void aSilentMachineKeepsItsRunsAndItsSilenceUntilItIsRevived() throws Exception {
        String run = startRun();
        order(new Order.Silence());
        restart();
        order(new Order.Fault(Kind.CHECK_FAILED, null, false));

        order(new Order.Revive());

        Hello back = machine.hello(2);
        assertThat(back.getRunIdsList()).containsExactly(run);
        assertThat(back.getHost()).isEqualTo(first);
        machine.stop(run);
        assertThat(machine.end(run).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.hellos).hasSize(2);
    }

    @Test
    void aPowerCutClearsAllButPersistentFaults() throws InterruptedException {
        order(new Order.Fault(Kind.DEVICE_FAULT, 1, false));
        order(new Order.Fault(Kind.DISK_FULL, null, true));
        assertThat(machine.faults(2))
                .map(Fault::getAccelerator)
                .containsExactly(first.getAccelerators(1).getUuid(), "");

        order(new Order.Reboot());

        assertThat(machine.hello(2).getHealth().getFaultsList())
                .map(Fault::getKind)
                .containsExactly(Kind.DISK_FULL);
        order(new Order.Revive());
        assertThat(machine.faults(0)).isEmpty();
    }

    @Test
    void anAcceleratorThatStaysMissingIsNotListedAfterABoot() throws InterruptedException {
        order(new Order.Fault(Kind.DEVICE_MISSING, null, true));
        assertThat(machine.faults(1).get(0).getKind()).isEqualTo(Kind.DEVICE_MISSING);

        order(new Order.Reboot());

        Hello back = machine.hello(2);
        assertThat(back.getHealth().getFaultsList()).isEmpty();
        assertThat(back.getHost().getSize().getAccelerators()).isEqualTo(1);
        assertThat(back.getHost().getAcceleratorsList())
                .containsExactly(
                        first.getAccelerators(1).toBuilder().setIndex(0).build());
        order(new Order.Revive());
        assertThat(machine.hello(3).getHost().getAcceleratorsList()).isEqualTo(first.getAcceleratorsList());
    }

    @Test
    void anOrderThatOneMachineCannotTakeChangesNone() throws InterruptedException {
        enrol(0, AddressRange.DEFAULT);
        FakeMachine plain = service.machine(1);
        List<String> both = List.of("large-1", "large-2");

        assertThatThrownBy(() -> Simulator.order(folder, new Order.Fault(Kind.DEVICE_MISSING, 1, true), both, PATIENCE))
                .hasMessage("Machine large-2 has no accelerators.");
        assertThatThrownBy(() -> Simulator.order(folder, new Order.Silence(), List.of("large-1", "other"), PATIENCE))
                .hasMessageContaining("Machine other is not one of those in " + folder);

        Simulator.order(folder, new Order.Fault(Kind.DEVICE_FAULT, null, false), both, PATIENCE);
        assertThat(plain.faults(1).get(0).getAccelerator()).isEmpty();
        assertThat(machine.faults(1).get(0).getKind()).isEqualTo(Kind.DEVICE_FAULT);
    }

    @Test
    void anOrderThatNoSimulatorTakesIsWithdrawn() throws Exception {
        stop();

        assertThatThrownBy(() -> Simulator.order(folder, new Order.Silence(), List.of("large-1"), Duration.ZERO))
                .hasMessageContaining("has not taken the order");
        assertThat(new Orders(folder).waiting()).isEmpty();
    }

    @Test
    void addressesComeFromTheirRangeUntilItIsUsedUp() throws InterruptedException {
        AddressRange small = AddressRange.parse("10.1.2.3/30").orElseThrow();
        enrol(0, small);
        enrol(0, small);
        enrol(0, AddressRange.parse("FD00::/64").orElseThrow());

        assertThatThrownBy(() -> enrol(0, small)).hasMessageContaining("has free addresses for 0 of the 1");
        assertThat(service.machines)
                .flatMap(each -> each.enrolment.getHost().getAddressesList())
                .containsExactly("198.18.0.1", "10.1.2.1", "10.1.2.2", "fd00::1");
        assertThat(List.of("10.0.0.0", "10.0.0.0/33", "10.0.0/8", "localhost/8", "abc/8"))
                .allMatch(text -> AddressRange.parse(text).isEmpty());
    }

    @Test
    void aMachineOfTheEarlierReleaseGetsItsHardware() throws Exception {
        stop();
        Path old = Disk.list(folder.resolve(SimulatedEnrolment.MACHINES)).get(0);
        Host bare = first.toBuilder()
                .clearBootId()
                .clearDriverVersion()
                .clearAccelerators()
                .clearAddresses()
                .build();
        Files.writeString(old.resolve("host"), Base64.getEncoder().encodeToString(bare.toByteArray()));
        Files.delete(old.resolve("state"));
        start();

        Host host = machine.hello(2).getHost();
        assertThat(host).isEqualTo(first);
        assertThat(host.getAcceleratorsList().stream().map(Accelerator::getUuid).distinct())
                .hasSize(2);
        order(new Order.Reboot());
        assertThat(machine.hello(3).getHost().getBootId()).isNotEqualTo(host.getBootId());
    }

    private Provisioned installDriver() {
        return machine.provision(step(Action.INSTALL_DRIVER).setDriverVersion("2.0"));
    }

    private String startRun() {
        String run = machine.start(run("sleep", "600"));
        soon().until(() -> machine.starts.containsKey(run));
        return run;
    }

    private void order(Order order) throws InterruptedException {
        Simulator.order(folder, order, List.of("large-1"), PATIENCE);
    }

    private void enrol(int gpus, AddressRange addresses) throws InterruptedException {
        Simulator.enrol(
                service.address(),
                Trust.SYSTEM,
                folder,
                JOIN_TOKEN,
                new SimulatedMachines("large", 1, SimulatedMachines.size(8000, 1L << 35, gpus), addresses));
    }

    private void restart() throws Exception {
        stop();
        machine.awaitDisconnected();
        start();
    }

    private void start() {
        simulator = new Simulator(service.address(), folder, notice -> {});
        running = new FutureTask<>(() -> {
            simulator.run();
            return true;
        });
        new Thread(running).start();
    }

    private void stop() throws Exception {
        simulator.close();
        running.get();
    }
}
