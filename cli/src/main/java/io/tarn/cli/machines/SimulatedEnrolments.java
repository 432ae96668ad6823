package io.tarn.cli.machines;

import io.tarn.agent.simulation.SimulatedMachines;
import io.tarn.agent.simulation.Simulator;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.cli.api.Api;
import java.nio.file.Path;
import java.util.List;

/** Enrols simulated machines with a join token of their own. */
public final class SimulatedEnrolments {
    private SimulatedEnrolments() {}

    /** Returns their ids. The simulator of that folder connects them. */
    public static List<String> add(Api api, Path folder, SimulatedMachines machines, boolean approved)
            throws InterruptedException {
        String joinToken = api.change(
                        MachineServiceGrpc.getCreateJoinTokenMethod(),
                        CreateJoinTokenRequest.newBuilder()
                                .setApprove(approved)
                                .setFlavor(machines.flavor())
                                .build())
                .getToken();
        return Simulator.enrol(api.address().uri(), api.trust(), folder, joinToken, machines).stream()
                .map(EnrolResponse::getMachineId)
                .toList();
    }
}
