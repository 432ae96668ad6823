package io.tarn.cli.demo;

import io.tarn.agent.simulation.AddressRange;
import io.tarn.agent.simulation.SimulatedMachines;
import io.tarn.api.v1.CreateNetworkRequest;
import io.tarn.api.v1.CreateProjectRequest;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.local.Startup;
import io.tarn.cli.machines.SimulatedEnrolments;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Adds what is missing of the {@link Fleet}, through the public API and the simulator. Safe to repeat, and to interrupt.
 *
 * @param simulator the folder of this home's simulated machines
 */
public record Demo(Api api, Shell shell, Startup startup, Path simulator) {
    /** Returns what to try, a line for each pool. */
    public List<String> add() throws InterruptedException {
        DemoPlan plan = new DemoPlan(startup.patiently(() -> Present.read(api)));
        if (!plan.obstacles().isEmpty()) {
            throw new Failure("Tarn is running, but the demo was not added. " + String.join(" ", plan.obstacles())
                    + " Try it in another TARN_HOME.");
        }
        shell.tell(
                plan.pools().isEmpty() ? "The demo's pools are there already." : "Adding the demo's simulated fleet.");
        addInventory(plan);
        addPools(plan);
        for (DemoPool pool : plan.pools()) {
            awaitNodes(pool);
        }
        Set<DemoPool> fresh = new HashSet<>(plan.pools());
        if (plan.poolsInUse().contains(Fleet.TRAINING) && new Staging(api, startup, simulator).run()) {
            fresh.add(Fleet.TRAINING);
        }
        for (DemoPool pool : plan.poolsInUse()) {
            new Submissions(api, shell, startup, pool).run(fresh.contains(pool));
        }
        return Suggestions.of(Present.read(api));
    }

    private void addInventory(DemoPlan plan) throws InterruptedException {
        for (DemoFlavor flavor : plan.flavors()) {
            api.change(FlavorServiceGrpc.getCreateFlavorMethod(), flavor.request());
        }
        for (DemoPlan.Batch batch : plan.machines()) {
            DemoFlavor flavor = batch.flavor();
            SimulatedEnrolments.add(
                    api,
                    simulator,
                    new SimulatedMachines(flavor.name(), batch.count(), flavor.size(), AddressRange.DEFAULT),
                    batch.approved());
        }
    }

    private void addPools(DemoPlan plan) {
        if (!plan.present().hasProject(Fleet.SECOND_PROJECT)) {
            api.change(
                    ProjectServiceGrpc.getCreateProjectMethod(),
                    CreateProjectRequest.newBuilder()
                            .setName(Fleet.SECOND_PROJECT)
                            .build());
        }
        if (plan.addsNetwork()) {
            api.change(
                    NetworkServiceGrpc.getCreateNetworkMethod(),
                    CreateNetworkRequest.newBuilder()
                            .setProject(Fleet.MAIN_PROJECT)
                            .setName(Fleet.NETWORK)
                            .setCidr(Fleet.NETWORK_RANGE)
                            .build());
        }
        if (plan.addsBudget()) {
            api.change(
                    LimitServiceGrpc.getSetBudgetMethod(),
                    SetBudgetRequest.newBuilder()
                            .setProject(Fleet.MAIN_PROJECT)
                            .setAmount(Fleet.MONTHLY_BUDGET)
                            .build());
        }
        for (DemoPool pool : plan.pools()) {
            api.change(
                    PoolServiceGrpc.getCreatePoolMethod(),
                    pool.request(shell.clock().instant()));
        }
    }

    private void awaitNodes(DemoPool pool) throws InterruptedException {
        GetPoolRequest request = GetPoolRequest.newBuilder()
                .setProject(pool.project())
                .setPool(pool.name())
                .build();
        Supplier<Pool> current = () -> api.read(PoolServiceGrpc.getGetPoolMethod(), request);
        if (!startup.within(
                Startup.FOR_A_STEP, () -> current.get().getNodeCounts().getCreating() == 0)) {
            throw new Failure(
                    "Pool %s did not get its nodes: see whether the simulator is running with 'tarn status'. %s"
                            .formatted(pool.name(), current.get().getMessage())
                            .strip());
        }
    }
}
