package io.tarn.node.sessions;

import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Prepare;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.node.provisioning.ProvisioningRow;
import io.tarn.node.runs.RunRow;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/** What the rows say that agents have yet to do. Sessions that ask at the same time share their queries. */
@Singleton
final class PendingWork {
    private static final String PENDING_RUNS =
            "from RunRow where endTime is null and (not started or stopCause is not null)";
    private static final String PREPARATIONS = """
            select n.machineId, n.id, s.project from NodeRow n join SeatRow s on s.id = n.seatId
            where n.machineId in :machines and not n.prepared
            union select id, heldFor, heldProject from MachineRow where id in :machines and heldFor is not null and not heldReady""";
    private static final String UNPREPARED = """
            select machineId from NodeRow where not prepared
            union select id from MachineRow where heldFor is not null and not heldReady
            union select machineId from ProvisioningRow where not byProgram and answerTime is null""";

    private final Database database;
    private final Starts starts;
    private final Batcher<String, List<RunRow>> runs = new Batcher<>(String::length, (all, ids) -> findRuns(ids));
    private final Batcher<String, List<ServerMessage>> preparations =
            new Batcher<>(String::length, (all, ids) -> findPreparations(ids));

    PendingWork(Database database, Starts starts) {
        this.starts = starts;
        this.database = database;
    }

    /** The runs that the machine's agent has yet to start or to stop. */
    Uni<List<RunRow>> runsOn(String machineId) {
        return runs.submit("all", machineId);
    }

    /** By run id. A run that the agent cannot be given is left out, and ended. */
    Uni<Map<String, RunSpec>> specsOf(List<RunRow> toStart, Abilities abilities) {
        return starts.complete(toStart.stream().map(RunRow::spec).toList(), abilities);
    }

    /** What the agent has to do to the machine itself. */
    Uni<List<ServerMessage>> preparationOf(String machineId) {
        return preparations.submit("all", machineId);
    }

    Uni<List<String>> machinesWithRuns() {
        return machineIds("select distinct machineId " + PENDING_RUNS);
    }

    Uni<List<String>> machinesToPrepare() {
        return machineIds(UNPREPARED);
    }

    private Uni<List<String>> machineIds(String query) {
        return database.read(
                session -> session.createSelectionQuery(query, String.class).getResultList());
    }

    private Uni<List<Decision<List<RunRow>>>> findRuns(List<String> machineIds) {
        return database.read(session -> among(
                        session,
                        PENDING_RUNS + " and machineId in :machines order by assignTime",
                        RunRow.class,
                        machineIds))
                .map(rows -> inOrder(machineIds, rows.stream().collect(groupingBy(run -> run.machineId))));
    }

    private Uni<List<Decision<List<ServerMessage>>>> findPreparations(List<String> machineIds) {
        return database.read(session -> among(session, PREPARATIONS, Object[].class, machineIds)
                        .chain(toPrepare -> among(
                                        session,
                                        "from ProvisioningRow where machineId in :machines",
                                        ProvisioningRow.class,
                                        machineIds)
                                .map(asked -> messages(toPrepare, asked))))
                .map(byMachine -> inOrder(machineIds, byMachine));
    }

    private static Map<String, List<ServerMessage>> messages(List<Object[]> toPrepare, List<ProvisioningRow> asked) {
        Map<String, List<ServerMessage>> byMachine = new HashMap<>();
        toPrepare.forEach(row -> byMachine
                .computeIfAbsent((String) row[0], id -> new ArrayList<>())
                .add(ServerMessage.newBuilder()
                        .setPrepare(
                                Prepare.newBuilder().setNodeId((String) row[1]).setProject((String) row[2]))
                        .build()));
        asked.stream()
                .filter(ProvisioningRow::awaitsAgent)
                .forEach(work -> byMachine
                        .computeIfAbsent(work.machineId, id -> new ArrayList<>())
                        .add(ServerMessage.newBuilder()
                                .setProvision(work.order())
                                .build()));
        return byMachine;
    }

    private static <T> Uni<List<T>> among(
            Mutiny.StatelessSession session, String query, Class<T> type, List<String> machineIds) {
        return session.createSelectionQuery(query, type)
                .setParameter("machines", machineIds)
                .getResultList();
    }

    private static <T> List<Decision<List<T>>> inOrder(List<String> machineIds, Map<String, List<T>> byMachine) {
        return machineIds.stream()
                .map(id -> Decision.accept(byMachine.getOrDefault(id, List.of())))
                .toList();
    }
}
