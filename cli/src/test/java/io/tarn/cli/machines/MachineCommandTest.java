package io.tarn.cli.machines;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Fault;
import io.tarn.api.v1.ListMachinesResponse;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.RetireMachineRequest;
import io.tarn.cli.CommandTest;
import org.junit.jupiter.api.Test;

class MachineCommandTest extends CommandTest {
    private final Machine.Builder machine = Machine.newBuilder()
            .setName("m1")
            .setState(Machine.State.SPARE)
            .addAddresses("10.0.0.7")
            .setDriverVersion("580.95")
            .addFaults(Fault.newBuilder().setKind(Fault.Kind.DISK_FULL).setMessage("The disk is full."));

    @Test
    void aMachineThatIsReturnedWithAFaultSaysThatItFillsNoSeat() {
        server.answer(MachineServiceGrpc.getReturnMachineMethod(), request -> machine.build());

        Result result = tarn("machine return m1");

        assertThat(result.out()).isEqualTo("Returned machine m1. It is SPARE.\n");
        assertThat(result.err()).contains("fills no seat", "The disk is full.");
    }

    @Test
    void aMachineIsRetiredOrGivenAnotherFlavor() {
        server.answer(MachineServiceGrpc.getRetireMachineMethod(), request -> machine.build());
        server.answer(
                MachineServiceGrpc.getChangeMachineFlavorMethod(),
                request -> machine.setName(request.getMachine())
                        .setFlavor(request.getFlavor())
                        .build());

        assertThat(tarn("machine retire m1 -m", "Sold").out()).isEqualTo("Retired machine m1.\n");
        assertThat(server.requests(RetireMachineRequest.class).get(0).getComment())
                .isEqualTo("Sold");
        assertThat(tarn("machine change-flavor m2 h100").out()).isEqualTo("Machine m2 is now of flavor h100.\n");
    }

    @Test
    void whatIsWrongShowsInTheListAndTheDetails() {
        server.answer(MachineServiceGrpc.getGetMachineMethod(), request -> machine.build());
        server.answer(
                MachineServiceGrpc.getListMachinesMethod(),
                request ->
                        ListMachinesResponse.newBuilder().addMachines(machine).build());

        assertThat(tarn("machine list").out()).containsPattern("COMMENT\nm1 .* The disk is full.\n");
        assertThat(tarn("machine get m1").out()).contains("DISK_FULL: The disk is full.", "580.95", "10.0.0.7");
    }
}
