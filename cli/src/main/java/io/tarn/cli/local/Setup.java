package io.tarn.cli.local;

import static io.tarn.cli.local.PoolPlan.POOL;
import static io.tarn.cli.local.PoolPlan.PROJECT;

import com.google.protobuf.util.Durations;
import io.tarn.agent.Agent;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.CreateProjectRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetFlavorRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.api.Api;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import java.time.Duration;
import java.util.Optional;

/** Makes project default and pool local, with this machine in it, through the public API. Safe to repeat. */
record Setup(Layout home, Api api, Startup startup) {
    private static final String FLAVOR = "local";
    private static final Duration FOR_DELETION = Duration.ofSeconds(15);

    /** This machine, once it is in pool local; empty if the user has put it or the pool to other use. */
    Optional<Machine> run() throws InterruptedException {
        createProject();
        Machine machine = enrol();
        priceFlavor(machine);
        startup.within(FOR_DELETION, () -> plan(machine) != PoolPlan.AWAIT_DELETION);
        if (plan(machine) == PoolPlan.CREATE) {
            createPool(machine);
        }
        if (!startup.within(Startup.FOR_A_STEP, () -> plan(machine) != PoolPlan.AWAIT_JOINING)) {
            throw new Failure("This machine did not join pool " + POOL + ": see the logs in " + home.logs() + ".");
        }
        return plan(machine) == PoolPlan.USE ? Optional.of(machine) : Optional.empty();
    }

    private void createProject() throws InterruptedException {
        CreateProjectRequest project =
                CreateProjectRequest.newBuilder().setName(PROJECT).build();
        startup.patiently(() -> Refusals.unless(
                Reason.ALREADY_EXISTS, () -> api.change(ProjectServiceGrpc.getCreateProjectMethod(), project)));
    }

    /** An enrolled agent gets a token too, as it needs one if the home was copied from another host. */
    private Machine enrol() throws InterruptedException {
        CreateJoinTokenRequest request = CreateJoinTokenRequest.newBuilder()
                .setTtl(Durations.fromMinutes(10))
                .setApprove(true)
                .setFlavor(FLAVOR)
                .build();
        String token = startup.patiently(() -> api.change(MachineServiceGrpc.getCreateJoinTokenMethod(), request))
                .getToken();
        PrivateFiles.write(LocalAgent.joinToken(home), token + "\n");
        if (!startup.within(
                Startup.FOR_A_STEP,
                () -> enrolled().filter(Machine::getConnected).isPresent())) {
            throw new Failure("This machine's agent did not connect: see " + home.log(LocalAgent.NAME) + ".");
        }
        return enrolled().orElseThrow();
    }

    private Optional<Machine> enrolled() {
        return Agent.machineId(home.localAgent()).flatMap(id -> Refusals.unless(Reason.NOT_FOUND, () -> machine(id)));
    }

    private Machine machine(String id) {
        return api.read(
                MachineServiceGrpc.getGetMachineMethod(),
                GetMachineRequest.newBuilder().setMachine(id).build());
    }

    /** A flavor with no price could be rented only by a platform-admin. */
    private void priceFlavor(Machine machine) throws InterruptedException {
        GetFlavorRequest get =
                GetFlavorRequest.newBuilder().setFlavor(machine.getFlavor()).build();
        Flavor flavor = startup.patiently(
                () -> api.read(FlavorServiceGrpc.getGetFlavorMethod(), get), Reason.NOT_FOUND, Reason.UNKNOWN_FLAVOR);
        if (flavor.getName().equals(FLAVOR) && !flavor.hasHourlyPrice() && !flavor.hasMonthlyPrice()) {
            api.change(
                    FlavorServiceGrpc.getUpdateFlavorMethod(),
                    UpdateFlavorRequest.newBuilder()
                            .setFlavor(FLAVOR)
                            .setHourlyPrice("0")
                            .setMonthlyPrice("0")
                            .build());
        }
    }

    private PoolPlan plan(Machine machine) {
        GetPoolRequest get =
                GetPoolRequest.newBuilder().setProject(PROJECT).setPool(POOL).build();
        Optional<Pool> pool =
                Refusals.unless(Reason.NOT_FOUND, () -> api.read(PoolServiceGrpc.getGetPoolMethod(), get));
        return PoolPlan.decide(machine(machine.getId()), pool);
    }

    private void createPool(Machine machine) {
        api.change(
                PoolServiceGrpc.getCreatePoolMethod(),
                CreatePoolRequest.newBuilder()
                        .setProject(PROJECT)
                        .setName(POOL)
                        .addResources(PoolResource.newBuilder()
                                .setFlavor(machine.getFlavor())
                                .setCount(1))
                        .build());
    }
}
