package io.tarn.node.sessions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Hello;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.NodeSettings;
import io.tarn.node.machines.Credentials;
import io.tarn.node.machines.Identity;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.runs.Engines;
import io.tarn.node.runs.RunRow;
import io.tarn.node.runs.Runs;
import jakarta.inject.Singleton;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** What an agent's coming and going changes in the inventory. Agents come and go in crowds, so they share commits. */
@Singleton
final class Presence {
    private final Database database;
    private final Nodes nodes;
    private final Runs runs;
    private final Signals signals;
    private final NodeSettings settings;
    private final Batcher<Greeting, Arrival> arrivals =
            new Batcher<>(greeting -> greeting.hello().getSerializedSize(), (all, batch) -> admit(batch));
    private final Batcher<String, Boolean> departures = new Batcher<>(String::length, (all, batch) -> release(batch));

    Presence(Database database, Nodes nodes, Runs runs, Signals signals, NodeSettings settings) {
        this.settings = settings;
        this.signals = signals;
        this.database = database;
        this.nodes = nodes;
        this.runs = runs;
    }

    /** An agent that has been let in. Its unwanted runs are those that were given away while it was gone. */
    record Arrival(String sessionId, String machineId, String machineName, List<String> unwantedRuns) {}

    private record Greeting(Hello hello, Trace trace) {}

    private record Admitted(MachineRow machine, String sessionId, boolean wasStale, Set<String> journalled) {
        /** The runs that only the agent knows. */
        List<String> unwanted(List<RunRow> unfinished) {
            Set<String> wanted = unfinished.stream().map(run -> run.id).collect(toSet());
            return journalled.stream().filter(id -> !wanted.contains(id)).toList();
        }
    }

    Uni<Arrival> arrive(Hello hello, Trace trace) {
        Identity.checked(hello.getHost());
        Credentials.check(hello);
        return arrivals.submit("all", new Greeting(hello, trace));
    }

    private Uni<List<Decision<Arrival>>> admit(List<Greeting> batch) {
        List<String> credentials = batch.stream()
                .flatMap(greeting -> Credentials.offered(greeting.hello()).stream())
                .toList();
        return database.transact(transaction -> Inventory.lock(transaction)
                .chain(() -> MachineRow.withCredentials(transaction.session(), credentials))
                .map(found -> new HashMap<>(found))
                .map(machines -> batch.stream()
                        .map(greeting -> admit(transaction, machines, greeting))
                        .toList())
                .chain(decisions -> {
                    List<Admitted> admitted = decisions.stream()
                            .filter(decision -> decision instanceof Decision.Accepted)
                            .map(Decision::orThrow)
                            // Of two sessions that one agent opens at once, the later counts.
                            .filter(each -> each.sessionId().equals(each.machine().session))
                            .toList();
                    return resume(transaction, admitted, batch.get(0).trace())
                            .map(unfinished -> decisions.stream()
                                    .map(decision -> decision.then(each -> arrival(each, unfinished)))
                                    .toList());
                }));
    }

    private Decision<Admitted> admit(Transaction transaction, Map<String, MachineRow> machines, Greeting greeting) {
        Hello hello = greeting.hello();
        String known = Credentials.offered(hello).stream()
                .filter(machines::containsKey)
                .findFirst()
                .orElse(hello.getCredential());
        MachineRow machine = machines.get(known);
        if (machine == null) {
            return Decision.refuse(new Refusal(
                    Reason.UNAUTHENTICATED, "No machine has this agent's credential. Enrol it with a join token."));
        }
        if (machine.revoked) {
            return Decision.refuse(AgentCredentials.revoked(machine.name));
        }
        Optional<Identity.OpenSession> open = Optional.ofNullable(machine.session)
                .map(session -> new Identity.OpenSession(requireNonNull(machine.instance), machine.lastSeenTime));
        return Identity.recognise(machine.name, machine.host(), hello.getHost())
                .then(host -> Identity.admit(machine.name, open, hello.getInstance(), transaction.now()))
                .map(instance -> {
                    Admitted admitted = new Admitted(
                            machine, UUID.randomUUID().toString(), machine.stale, Set.copyOf(hello.getRunIdsList()));
                    if (!known.equals(hello.getCredential())) {
                        machine.replaceCredential(hello.getCredential(), transaction.now());
                        machines.remove(known);
                        machines.put(hello.getCredential(), machine);
                    }
                    machine.setHost(hello.getHost());
                    machine.setHealth(hello.getHealth());
                    machine.instance = instance;
                    machine.session = admitted.sessionId();
                    machine.stale = false;
                    machine.lost = false;
                    machine.lastSeenTime = transaction.now();
                    machine.announce(transaction, greeting.trace());
                    return admitted;
                });
    }

    private static Decision<Arrival> arrival(Admitted admitted, Map<String, List<RunRow>> unfinished) {
        MachineRow machine = admitted.machine();
        return admitted.sessionId().equals(machine.session)
                ? Decision.accept(new Arrival(
                        admitted.sessionId(),
                        machine.id,
                        machine.name,
                        admitted.unwanted(unfinished.getOrDefault(machine.id, List.of()))))
                : Decision.refuse(AgentSession.superseded());
    }

    /**
     * Saves the machines, and ends the started runs that their agents have never heard of, and those that they cannot
     * start. Gives each one's runs.
     */
    private Uni<Map<String, List<RunRow>>> resume(Transaction transaction, List<Admitted> admitted, Trace trace) {
        List<MachineRow> machines = admitted.stream().map(Admitted::machine).toList();
        List<String> ids = machines.stream().map(machine -> machine.id).toList();
        signals.sendAfterCommit(transaction, Inventory.CHANGED);
        return transaction
                .update(machines)
                .chain(() -> RunRow.unfinishedOn(transaction.session(), ids))
                .map(all -> all.stream().collect(groupingBy(run -> run.machineId)))
                .call(unfinished -> {
                    List<RunRow> forgotten = new ArrayList<>();
                    List<RunRow> withoutEngine = new ArrayList<>();
                    Set<String> withRunsGivenAway = new HashSet<>();
                    for (Admitted each : admitted) {
                        List<RunRow> own = unfinished.getOrDefault(each.machine().id, List.of());
                        own.stream()
                                .filter(run -> run.started && !each.journalled().contains(run.id))
                                .forEach(forgotten::add);
                        own.stream()
                                .filter(run ->
                                        !run.started && !each.journalled().contains(run.id))
                                .filter(run -> !Engines.suffice(each.machine().host(), run.spec()))
                                .forEach(withoutEngine::add);
                        if (each.wasStale() && !each.unwanted(own).isEmpty()) {
                            withRunsGivenAway.add(each.machine().id);
                        }
                    }
                    return runs.lose(transaction, forgotten, "Its machine's agent has no record of it.", trace)
                            .chain(() -> runs.lose(
                                    transaction, withoutEngine, "Its machine no longer has a container engine.", trace))
                            .chain(() -> resumeNodes(transaction, ids, withRunsGivenAway, trace));
                })
                .call(() -> nodes.fillSeats(transaction, MachineRow.flavorsOfSpares(machines), trace));
    }

    /** Runs that were given away still hold a node's resources, so it takes no job until its agent has stopped them. */
    private Uni<Void> resumeNodes(
            Transaction transaction, List<String> machineIds, Set<String> withRunsGivenAway, Trace trace) {
        return SeatedMachine.ofMachines(transaction.session(), machineIds)
                .invoke(seated ->
                        seated.forEach(each -> each.node().prepared &= !withRunsGivenAway.contains(each.machine().id)))
                .chain(seated -> nodes.refresh(transaction, seated, trace));
    }

    /** A node keeps its state until its agent has been silent for a while, so a restart of the agent goes unnoticed. */
    Uni<Boolean> leave(String sessionId) {
        return departures.submit("all", sessionId);
    }

    private Uni<List<Decision<Boolean>>> release(List<String> sessionIds) {
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> transaction.execute(
                                "update machine set session = null where session = any ($1)",
                                (Object) sessionIds.toArray(String[]::new))))
                .replaceWith(Collections.nCopies(sessionIds.size(), Decision.accept(true)));
    }

    /** Notes that the sessions' agents have been heard, and returns the sessions that are still their machines' own,
     * each with whether its credential is due to be rotated. */
    Uni<Map<Object, Boolean>> heard(List<String> sessionIds) {
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> transaction.select(
                                "update machine set last_seen_time = $1"
                                        + " where session = any ($2) returning session,"
                                        + " rotation_asked or credential_time <= $3",
                                transaction.now().atOffset(ZoneOffset.UTC),
                                sessionIds.toArray(String[]::new),
                                transaction
                                        .now()
                                        .minus(settings.credentialLife())
                                        .atOffset(ZoneOffset.UTC))))
                .map(rows -> rows.stream().collect(toMap(row -> row[0], row -> (Boolean) row[1])));
    }

    /** Those of the sessions whose machine has been revoked, or has another session. */
    Uni<Set<Object>> ousted(List<AgentSession> sessions) {
        return database.transact(transaction -> transaction.select(
                        """
                        select held.session from unnest($1::text[], $2::text[]) held (machine_id, session)
                        join machine on machine.id = held.machine_id
                        where machine.revoked or machine.session <> held.session""",
                        sessions.stream().map(session -> session.machineId).toArray(String[]::new),
                        sessions.stream().map(session -> session.id).toArray(String[]::new)))
                .map(rows -> rows.stream().map(row -> row[0]).collect(toSet()));
    }
}
