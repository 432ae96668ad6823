package io.tarn.node.machines;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.ListMachinesResponse;
import io.tarn.api.v1.Machine;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Database;
import io.tarn.node.nodes.SeatedMachine;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class MachineQueries {
    private final Database database;

    MachineQueries(Database database) {
        this.database = database;
    }

    Uni<Machine> get(Call call, GetMachineRequest request) {
        return database.read(
                session -> find(session, request.getMachine()).chain(machine -> withPool(session, machine)));
    }

    Uni<ListMachinesResponse> list(Call call, ListMachinesRequest request) {
        Page page = Page.of(
                request.getPageSize(), request.getPageToken(), "machines", request.getState(), request.getFlavor());
        boolean anyState = request.getState() == Machine.State.STATE_UNSPECIFIED;
        return database.read(session -> session.createSelectionQuery(
                        "from MachineRow where name > :after and state in :states and :flavor in (flavor, '') order by name",
                        MachineRow.class)
                .setParameter("after", page.afterText())
                .setParameter("states", anyState ? List.of(Machine.State.values()) : List.of(request.getState()))
                .setParameter("flavor", request.getFlavor())
                .setMaxResults(page.fetchSize())
                .getResultList()
                .map(rows -> page.slice(rows, machine -> machine.name))
                .chain(slice -> withPools(session, slice.items())
                        .map(machines -> ListMachinesResponse.newBuilder()
                                .addAllMachines(machines)
                                .setNextPageToken(slice.nextPageToken())
                                .build())));
    }

    static Uni<MachineRow> find(Mutiny.StatelessSession session, String nameOrId) {
        return session.createSelectionQuery(
                        "from MachineRow where name = :key or id = :key order by createTime", MachineRow.class)
                .setParameter("key", nameOrId)
                .getResultList()
                .map(rows -> rows.stream().findFirst().orElseThrow(() -> Refusal.notFound("machine", nameOrId)));
    }

    static Uni<Machine> withPool(Mutiny.StatelessSession session, MachineRow machine) {
        return withPools(session, List.of(machine)).map(one -> one.get(0));
    }

    private static Uni<List<Machine>> withPools(Mutiny.StatelessSession session, List<MachineRow> machines) {
        return SeatedMachine.ofMachines(
                        session, machines.stream().map(machine -> machine.id).toList())
                .map(seated -> {
                    Map<String, Machine> inPools =
                            seated.stream().collect(toMap(each -> each.machine().id, SeatedMachine::toMachine));
                    return machines.stream()
                            .map(machine -> inPools.getOrDefault(machine.id, machine.toProto()))
                            .toList();
                });
    }
}
