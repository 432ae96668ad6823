package io.tarn.cli.machines;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.cli.CommandTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest extends CommandTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--count 2 | Missing required option: '--flavor=FLAVOR'",
                "--flavor f --cidr 10.0.0.0 | a range such as 10.1.0.0/16",
                "silence | MACHINE",
                "fault m --kind fire | one of device, missing-device, disk-full, check",
                "fault m --kind check --accelerator 1 | --accelerator goes only with",
                "fail m --step boot | one of wipe, reboot, install-system, install-driver",
                "slow m --step-time 5 | give a unit"
            })
    void aMistakeIsExplainedBeforeAnyCall(String line, String explanation) {
        Result result = tarn("machine simulate " + line);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(explanation);
        assertThat(server.calls).isEmpty();
    }

    @Test
    void onlyThisHomesSimulatedMachinesTakeOrders() {
        server.answer(
                MachineServiceGrpc.getGetMachineMethod(),
                request -> Machine.newBuilder()
                        .setName(request.getMachine())
                        .setSimulated(request.getMachine().equals("theirs"))
                        .build());

        assertThat(tarn("machine simulate reboot metal").err()).contains("Machine metal is real");
        assertThat(tarn("machine simulate reboot theirs").err()).contains("the TARN_HOME that added it");
    }
}
