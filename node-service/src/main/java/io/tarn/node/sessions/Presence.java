package io.tarn.node.sessions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.machines.Identity;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.runs.RunRow;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** What an agent's coming and going changes in the inventory. */
@Singleton
final class Presence {
    private final Database database;
    private final Nodes nodes;
    private final Runs runs;
    private final Signals signals;

    Presence(Database database, Nodes nodes, Runs runs, Signals signals) {
        this.signals = signals;
        this.database = database;
        this.nodes = nodes;
        this.runs = runs;
    }

    /** An agent that has been let in. Its unwanted runs are those that were given away while it was gone. */
    record Arrival(String sessionId, String machineId, String machineName, List<String> unwantedRuns) {}

    Uni<Arrival> arrive(Hello hello, Trace trace) {
        Host host = Identity.checked(hello.getHost());
        String sessionId = UUID.randomUUID().toString();
        return database.transact(transaction -> Inventory.lock(transaction)
                .chain(() -> MachineRow.withCredential(transaction.session(), hello.getCredential()))
                .onItem()
                .ifNull()
                .failWith(() -> new Refusal(
                        Reason.UNAUTHENTICATED, "No machine has this agent's credential. Enrol it with a join token."))
                .chain(machine -> {
                    boolean wasStale = machine.stale;
                    Optional<Identity.OpenSession> open = Optional.ofNullable(machine.session)
                            .map(session ->
                                    new Identity.OpenSession(requireNonNull(machine.instance), machine.lastSeenTime));
                    machine.setHost(Identity.recognise(machine.name, machine.host(), host)
                            .orThrow());
                    machine.instance = Identity.admit(machine.name, open, hello.getInstance(), transaction.now())
                            .orThrow();
                    machine.session = sessionId;
                    machine.stale = false;
                    machine.lost = false;
                    machine.setHealth(hello.getHealth());
                    signals.sendAfterCommit(transaction, Inventory.CHANGED);
                    machine.lastSeenTime = transaction.now();
                    machine.announce(transaction, trace);
                    return transaction
                            .session()
                            .update(machine)
                            .chain(() -> compareRuns(transaction, machine.id, Set.copyOf(hello.getRunIdsList()), trace))
                            .call(unwanted -> machine.state == Machine.State.SPARE
                                    ? nodes.fillSeats(transaction, Set.of(machine.flavor), trace)
                                    : resumeNode(transaction, machine.id, wasStale && !unwanted.isEmpty(), trace))
                            .map(unwanted -> new Arrival(sessionId, machine.id, machine.name, unwanted));
                }));
    }

    /** Runs that were given away still hold the node's resources, so it takes no job until its agent has stopped them. */
    private Uni<?> resumeNode(Transaction transaction, String machineId, boolean runsGivenAway, Trace trace) {
        return SeatedMachine.ofMachines(transaction.session(), List.of(machineId))
                .invoke(seated -> seated.forEach(each -> each.node().prepared &= !runsGivenAway))
                .chain(seated -> nodes.refresh(transaction, seated, trace));
    }

    /** Ends the started runs that the agent has never heard of, and returns those that only the agent knows. */
    private Uni<List<String>> compareRuns(
            Transaction transaction, String machineId, Set<String> journalled, Trace trace) {
        return RunRow.unfinishedOn(transaction.session(), List.of(machineId)).chain(unfinished -> {
            Set<String> wanted = unfinished.stream().map(run -> run.id).collect(toSet());
            List<RunRow> forgotten = unfinished.stream()
                    .filter(run -> run.started && !journalled.contains(run.id))
                    .toList();
            return runs.lose(transaction, forgotten, "Its machine's agent has no record of it.", trace)
                    .replaceWith(journalled.stream()
                            .filter(id -> !wanted.contains(id))
                            .toList());
        });
    }

    /** A node keeps its state until its agent has been silent for a while, so a restart of the agent goes unnoticed. */
    Uni<Integer> leave(String sessionId) {
        return database.transact(transaction -> Inventory.lock(transaction)
                .chain(() -> transaction.execute("update machine set session = null where session = $1", sessionId)));
    }

    /** Notes that the sessions' agents have been heard, and returns the sessions that are still their machines' own. */
    Uni<Set<Object>> heard(List<String> sessionIds) {
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> transaction.select(
                                "update machine set last_seen_time = $1 where session = any ($2) returning session",
                                transaction.now().atOffset(ZoneOffset.UTC),
                                sessionIds.toArray(String[]::new))))
                .map(rows -> rows.stream().map(row -> row[0]).collect(toSet()));
    }
}
