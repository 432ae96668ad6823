package io.tarn.cli.local;

import static io.tarn.cli.local.PoolPlan.POOL;
import static io.tarn.cli.local.PoolPlan.PROJECT;

import com.google.protobuf.util.Durations;
import io.tarn.agent.Agent;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.CreateProjectRequest;
import io.tarn.api.v1.DeleteNodesRequest;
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
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Makes project default and pool local, with this machine in it, through the public API. Safe to repeat.
 *
 * @param since when the installation was started: after a crash, a machine last heard before that may still be
 *     recorded as connected, though the agent is about to find that it is a copy
 */
record Setup(Layout home, Api api, Startup startup, Instant since) {
    private static final String FLAVOR = "local";
    private static final Duration FOR_DELETION = Duration.ofSeconds(15);
    private static final Set<PoolPlan> JOINING = Set.of(PoolPlan.GROW, PoolPlan.AWAIT_JOINING);

    /** This machine, once it is in pool local; empty if the user has put it or the pool to other use. */
    Optional<Machine> run() throws InterruptedException {
        createProject();
        Machine machine = enrol();
        priceFlavor(machine);
        startup.within(FOR_DELETION, () -> plan(machine) != PoolPlan.AWAIT_DELETION);
        PoolPlan plan = plan(machine);
        if (plan == PoolPlan.CREATE) {
            createPool(machine);
        } else if (plan == PoolPlan.GROW) {
            addSeat(machine);
        }
        if (!startup.within(Startup.FOR_A_STEP, () -> !JOINING.contains(plan(machine)))) {
            throw new Failure("This machine did not join pool " + POOL + ": see the logs in " + home.logs() + ".");
        }
        if (plan(machine) != PoolPlan.USE) {
            return Optional.empty();
        }
        for (Machine former : formerSelvesInPool()) {
            deleteNode(former);
        }
        return Optional.of(machine);
    }

    private void createProject() throws InterruptedException {
        CreateProjectRequest project =
                CreateProjectRequest.newBuilder().setName(PROJECT).build();
        startup.patiently(() -> Refusals.unless(
                Reason.ALREADY_EXISTS, () -> api.change(ProjectServiceGrpc.getCreateProjectMethod(), project)));
    }

    /** An enrolled agent gets a token too, as it needs one if the home was copied from another host. */
    private Machine enrol() throws InterruptedException {
        leaveToken(
                LocalAgent.joinToken(home),
                CreateJoinTokenRequest.newBuilder().setApprove(true).setFlavor(FLAVOR));
        Optional<Machine> revoked =
                enrolled().filter(machine -> machine.getCredential().getRevoked());
        if (revoked.isPresent()) {
            leaveToken(
                    LocalAgent.rejoinToken(home),
                    CreateJoinTokenRequest.newBuilder().setMachine(revoked.get().getId()));
        }
        if (!startup.within(
                Startup.FOR_A_STEP, () -> enrolled().filter(this::isConnected).isPresent())) {
            throw new Failure("This machine's agent did not connect: see " + home.log(LocalAgent.NAME) + ".");
        }
        return enrolled().orElseThrow();
    }

    private void leaveToken(Path file, CreateJoinTokenRequest.Builder kind) throws InterruptedException {
        CreateJoinTokenRequest request = kind.setTtl(Durations.fromMinutes(10)).build();
        String token = startup.patiently(() -> api.change(MachineServiceGrpc.getCreateJoinTokenMethod(), request))
                .getToken();
        PrivateFiles.write(file, token + "\n");
    }

    private boolean isConnected(Machine machine) {
        return machine.getConnected() && machine.getLastSeenTime().getSeconds() >= since.getEpochSecond();
    }

    private Optional<Machine> enrolled() {
        return Agent.machineId(home.localAgent()).flatMap(this::findMachine);
    }

    private List<Machine> formerSelvesInPool() {
        return Agent.formerMachineIds(home.localAgent()).stream()
                .flatMap(id -> findMachine(id).stream())
                .filter(PoolPlan::holds)
                .toList();
    }

    private Optional<Machine> findMachine(String id) {
        return Refusals.unless(Reason.NOT_FOUND, () -> machine(id));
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
        Optional<Pool> pool = Refusals.unless(Reason.NOT_FOUND, this::pool);
        return PoolPlan.decide(
                machine(machine.getId()), pool, !formerSelvesInPool().isEmpty());
    }

    private Pool pool() {
        return api.read(
                PoolServiceGrpc.getGetPoolMethod(),
                GetPoolRequest.newBuilder().setProject(PROJECT).setPool(POOL).build());
    }

    private void addSeat(Machine machine) {
        int seats = pool().getResourcesList().stream()
                .filter(resource -> resource.getFlavor().equals(machine.getFlavor()))
                .mapToInt(PoolResource::getCount)
                .sum();
        api.change(
                PoolServiceGrpc.getResizePoolMethod(),
                ResizePoolRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(POOL)
                        .addResources(PoolResource.newBuilder()
                                .setFlavor(machine.getFlavor())
                                .setCount(seats + 1))
                        .build());
    }

    /** Its jobs are requeued. It is the last node until pool-service has heard of the new one. */
    private void deleteNode(Machine former) throws InterruptedException {
        DeleteNodesRequest request = DeleteNodesRequest.newBuilder()
                .setProject(PROJECT)
                .setPool(POOL)
                .addNodes(former.getName())
                .setForce(true)
                .build();
        startup.patiently(
                () -> Refusals.unless(
                        Reason.NOT_FOUND, () -> api.change(PoolServiceGrpc.getDeleteNodesMethod(), request)),
                Reason.LAST_NODE);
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
