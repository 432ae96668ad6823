package io.tarn.node.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RebootNodesRequest;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.api.v1.UpgradeDriverRequest;
import io.tarn.kit.rules.Decision;
import io.tarn.node.provisioning.Provisioner;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final Host HOST = Host.newBuilder()
            .setBootId("boot")
            .setOperatingSystem("Debian GNU/Linux 12 (bookworm)")
            .setDriverVersion("550.1")
            .build();
    private static final ResetNodesRequest RESET = ResetNodesRequest.getDefaultInstance();

    private final Admission withoutPrograms = new Admission(new Provisioner(Map.of()), new ReplacementQuota(20, 5));

    @Test
    void withNoProvisionerARealMachineCanOnlyBeResetToTheSystemThatItHas() {
        assertThat(decide(Order.of(RESET), HOST).orThrow().goals())
                .containsExactly(new Admission.Goal("Debian 12", "550.1", ""));
        assertThat(Stream.of(
                        Order.of(RebootNodesRequest.getDefaultInstance()),
                        Order.of(UpgradeDriverRequest.newBuilder()
                                .setDriverVersion("580")
                                .build()),
                        Order.of(RESET.toBuilder().setOs("Ubuntu 24.04").build()),
                        Order.of(RESET.toBuilder().setOs("Plan 9").build())))
                .map(order -> reason(decide(order, HOST)))
                .containsExactly(
                        Reason.NO_PROVISIONER, Reason.NO_PROVISIONER, Reason.NO_PROVISIONER, Reason.INVALID_ARGUMENT);
    }

    @Test
    void anAgentThatCouldNotShowTheEffectIsNotAsked() {
        assertThat(reason(decide(Order.of(RESET), HOST.toBuilder().clearBootId().build())))
                .isEqualTo(Reason.NODE_NOT_AVAILABLE);
    }

    @ParameterizedTest
    @CsvSource({
        "REPLACE, RESET, RESET_IN_PROGRESS",
        "REPLACE, DRIVER_UPGRADE,",
        "REPLACE, REPLACE,",
        "RESET, REPLACE, REPLACE_IN_PROGRESS",
        "RESET, DRIVER_UPGRADE, DRIVER_UPGRADE_IN_PROGRESS",
        "RESET, RESET,",
        "DRIVER_UPGRADE, RESET, RESET_IN_PROGRESS",
        "DRIVER_UPGRADE, DRIVER_UPGRADE, DRIVER_UPGRADE_IN_PROGRESS",
        "REBOOT, RESET,"
    })
    void someOperationsBarOthersAnywhereInThePool(Operation.Type asked, Operation.Type running, Reason reason) {
        Admission.NodeFacts node =
                node(Node.State.AVAILABLE, HOST.toBuilder().setSimulated(true).build());
        assertThat(reason(withoutPrograms.decide(
                        Order.automatic(asked, "a"), pool(Map.of("other", running)), List.of(node))))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "RESET, ABNORMAL, NODE_NOT_AVAILABLE",
        "RESET, PAUSED, NODE_NOT_AVAILABLE",
        "REPLACE, ABNORMAL,",
        "REBOOT, ABNORMAL,",
        "REPLACE, FROZEN, NODE_NOT_AVAILABLE",
        "DRAIN, DELETING, NODE_BUSY"
    })
    void aBrokenNodeIsRebootedOrReplaced(Operation.Type asked, Node.State state, Reason reason) {
        assertThat(reason(withoutPrograms.decide(
                        Order.automatic(asked, "a"),
                        pool(Map.of()),
                        List.of(node(state, HOST.toBuilder().setSimulated(true).build())))))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, 10, 1",
        "0, 30, 10, 3",
        "0, 30, 3, 1",
        "0, 39, 10, 3",
        "0, 100, 7, 7",
        "4, 0, 10, 4",
        "40, 0, 10, 10"
    })
    void aPercentageIsRoundedDownToAtLeastOne(int count, int percent, int nodes, int atOnce) {
        assertThat(Order.Pace.of(count > 0, count, percent > 0, percent).atOnce(nodes))
                .isEqualTo(atOnce);
    }

    @Test
    void aRequestThatContradictsItselfNamesTheField() {
        assertThatThrownBy(() -> Order.of(
                        RESET.toBuilder().setMaxCount(1).setMaxPercent(5).build()))
                .hasMessageStartingWith("maxCount");
        assertThatThrownBy(() -> Order.of(RESET.toBuilder().setMaxPercent(0).build()))
                .hasMessageStartingWith("maxPercent");
        assertThatThrownBy(() ->
                        Order.of(RESET.toBuilder().setDrain(true).setForce(true).build()))
                .hasMessageStartingWith("drain");
        assertThatThrownBy(() -> Order.of(UpgradeDriverRequest.newBuilder()
                        .setDriverVersion("--help")
                        .build()))
                .hasMessageStartingWith("driverVersion");
    }

    private Decision<Admission.Plan> decide(Order order, Host host) {
        return withoutPrograms.decide(order, pool(Map.of()), List.of(node(Node.State.AVAILABLE, host)));
    }

    private static Admission.PoolFacts pool(Map<String, Operation.Type> running) {
        return new Admission.PoolFacts(running, new ReplacementQuota.Use(100, 0, 0), "");
    }

    private static Admission.NodeFacts node(Node.State state, Host host) {
        return new Admission.NodeFacts(
                "a",
                state,
                "",
                false,
                host,
                List.of(Accelerator.getDefaultInstance()),
                List.of("Ubuntu 24.04", "Debian 12"),
                List.of());
    }

    private static Reason reason(Decision<Admission.Plan> decision) {
        return decision instanceof Decision.Refused<Admission.Plan> refused
                ? refused.refusal().reason()
                : null;
    }
}
