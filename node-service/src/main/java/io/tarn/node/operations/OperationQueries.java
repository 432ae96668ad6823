package io.tarn.node.operations;

import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.ListOperationsRequest;
import io.tarn.api.v1.ListOperationsResponse;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Permission;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.node.provisioning.TaskOutput;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class OperationQueries {
    private static final int OUTPUTS_GIVEN = 50;

    /** About what a node takes of a reply, by which a page of large operations ends early. */
    private static final int NODE_BYTES = 300;

    private static final String LISTED = """
            from OperationRow o where poolId = :pool and number < :before and type in :types and state in :states
            and (:node = '' or exists (select 1 from TaskRow t where t.operationId = o.id and :node in (t.node, t.newNode)))
            order by number desc""";

    private final Database database;
    private final KnownPools pools;

    OperationQueries(Database database, KnownPools pools) {
        this.database = database;
        this.pools = pools;
    }

    Uni<ListOperationsResponse> list(Call call, ListOperationsRequest request) {
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "operations",
                request.toBuilder().clearPageSize().clearPageToken().build());
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.snapshot(session -> session.createSelectionQuery(LISTED, OperationRow.class)
                        .setParameter("pool", poolId)
                        .setParameter("before", page.afterNumber(Long.MAX_VALUE))
                        .setParameter(
                                "types",
                                request.getTypeCount() == 0
                                        ? EnumSet.allOf(Operation.Type.class)
                                        : EnumSet.copyOf(request.getTypeList()))
                        .setParameter(
                                "states",
                                request.getStateCount() == 0
                                        ? EnumSet.allOf(Operation.State.class)
                                        : EnumSet.copyOf(request.getStateList()))
                        .setParameter("node", request.getNode())
                        .setMaxResults(page.fetchSize())
                        .getResultList()
                        .map(rows -> page.slice(rows, row -> row.number, row -> row.size * NODE_BYTES))
                        .chain(slice -> TaskRow.of(session, slice.map(row -> row.id))
                                .map(tasks -> tasks.stream().collect(groupingBy(task -> task.operationId)))
                                .map(tasks -> ListOperationsResponse.newBuilder()
                                        .addAllOperations(
                                                slice.map(row -> row.toProto(tasks.getOrDefault(row.id, List.of()))
                                                        .build()))
                                        .setNextPageToken(slice.nextPageToken())
                                        .build()))));
    }

    Uni<Operation> get(Call call, GetOperationRequest request) {
        boolean mayReadOutput = Access.allows(call.caller(), Permission.NODES_OPERATE, request.getProject());
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.snapshot(session -> find(session, poolId, request.getOperation())
                        .chain(row -> TaskRow.of(session, List.of(row.id))
                                .chain(tasks -> mayReadOutput
                                        ? withOutput(session, row.toProto(tasks), tasks, request.getNode())
                                        : Uni.createFrom()
                                                .item(row.toProto(tasks).build())))));
    }

    static Uni<OperationRow> find(Mutiny.StatelessSession session, String poolId, String id) {
        return session.get(OperationRow.class, id)
                .map(row -> Optional.ofNullable(row)
                        .filter(found -> found.poolId.equals(poolId))
                        .orElseThrow(() -> Refusal.notFound("operation", id)));
    }

    private static Uni<Operation> withOutput(
            Mutiny.StatelessSession session, Operation.Builder operation, List<TaskRow> tasks, String node) {
        List<TaskRow> chosen = tasks.stream()
                .filter(task -> node.isEmpty() || task.node.equals(node))
                .sorted(Comparator.comparing(task -> task.state != Operation.State.FAILED))
                .limit(OUTPUTS_GIVEN)
                .toList();
        if (chosen.isEmpty()) {
            throw Refusal.notFound("node", node);
        }
        return TaskOutput.of(session, chosen.stream().map(task -> task.id).toList())
                .map(outputs -> {
                    chosen.forEach(
                            task -> operation.getNodesBuilder(task.turn).setOutput(outputs.getOrDefault(task.id, "")));
                    return operation.build();
                });
    }
}
