package io.tarn.cli.demo;

import io.tarn.api.v1.Budget;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetBudgetRequest;
import io.tarn.api.v1.GetProjectRequest;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.ListFlavorsRequest;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.ListNetworksRequest;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Network;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an installation has, as far as the demo is concerned.
 *
 * @param pools like budgets, of the demo's projects
 * @param networks of the main project
 * @param budgets by project, with an entry for each that exists
 */
record Present(
        List<Flavor> flavors,
        List<Machine> machines,
        List<Pool> pools,
        List<Network> networks,
        Map<String, Budget> budgets) {
    static Present read(Api api) {
        List<Pool> pools = new ArrayList<>();
        Map<String, Budget> budgets = new HashMap<>();
        for (String project : Fleet.PROJECTS) {
            GetProjectRequest get =
                    GetProjectRequest.newBuilder().setProject(project).build();
            if (Refusals.unless(Reason.NOT_FOUND, () -> api.read(ProjectServiceGrpc.getGetProjectMethod(), get))
                    .isPresent()) {
                pools.addAll(api.list(
                                PoolServiceGrpc.getListPoolsMethod(),
                                ListPoolsRequest.newBuilder()
                                        .setProject(project)
                                        .build())
                        .getPoolsList());
                budgets.put(
                        project,
                        api.read(
                                LimitServiceGrpc.getGetBudgetMethod(),
                                GetBudgetRequest.newBuilder()
                                        .setProject(project)
                                        .build()));
            }
        }
        return new Present(
                api.list(FlavorServiceGrpc.getListFlavorsMethod(), ListFlavorsRequest.getDefaultInstance())
                        .getFlavorsList(),
                api.list(MachineServiceGrpc.getListMachinesMethod(), ListMachinesRequest.getDefaultInstance())
                        .getMachinesList(),
                pools,
                api.list(
                                NetworkServiceGrpc.getListNetworksMethod(),
                                ListNetworksRequest.newBuilder()
                                        .setProject(Fleet.MAIN_PROJECT)
                                        .build())
                        .getNetworksList(),
                budgets);
    }

    boolean hasProject(String project) {
        return budgets.containsKey(project);
    }

    Budget budget(String project) {
        return budgets.getOrDefault(project, Budget.getDefaultInstance());
    }

    Optional<Flavor> find(DemoFlavor flavor) {
        return flavors.stream()
                .filter(found -> found.getName().equals(flavor.name()))
                .findAny();
    }

    Optional<Pool> find(DemoPool pool) {
        return pools.stream()
                .filter(found -> found.getProject().equals(pool.project())
                        && found.getName().equals(pool.name()))
                .findAny();
    }

    Optional<Network> network() {
        return networks.stream()
                .filter(found -> found.getName().equals(Fleet.NETWORK))
                .findAny();
    }

    List<Machine> machinesOf(DemoFlavor flavor) {
        return machines.stream()
                .filter(machine -> machine.getFlavor().equals(flavor.name()))
                .toList();
    }
}
