package io.tarn.node.runs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Node;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.StopAsked;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.restore.Restores;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.health.Devices;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the runs wanted on each machine. Every method needs the {@link Inventory} lock. */
@Singleton
public final class Runs {
    /** Longer than an agent keeps a run's folder, which is all that an ended run's row is for. */
    private static final Duration KEPT = Duration.ofDays(90);

    private final Nodes nodes;
    private final Signals signals;
    private final Restores restores;

    Runs(Nodes nodes, Signals signals, Chores chores, Restores restores) {
        this.restores = restores;
        this.nodes = nodes;
        this.signals = signals;
        chores.forget("run", "end_time", KEPT);
    }

    /** Signalled when the machine's agent has a run to start or to stop. */
    public static String wanted(String machineId) {
        return "runs/" + machineId;
    }

    /** Takes on the runs whose nodes can still have them. Any other ends at once, and job-service places its job again. */
    public Uni<Void> assign(Transaction transaction, List<Event<RunAssigned>> events) {
        Set<String> nodeIds =
                events.stream().map(event -> event.payload().getNodeId()).collect(toSet());
        return SeatedMachine.ofNodes(transaction.session(), nodeIds)
                .chain(found -> slotsOf(transaction, found).chain(slots -> accept(transaction, events, found, slots)));
    }

    /** By machine id. Every batch reads this of all of a node's runs, so it reads no more of them. */
    private static Uni<Map<String, CpuSlots>> slotsOf(Transaction transaction, List<SeatedMachine> nodes) {
        Map<String, CpuSlots> slots = nodes.stream()
                .map(SeatedMachine::machine)
                .collect(toMap(
                        machine -> machine.id,
                        machine -> new CpuSlots(machine.host().getSize().getCpuMillis())));
        return transaction
                .select(
                        "select machine_id, cpu_millis, cpu_slots from run where machine_id = any ($1) and end_time is null",
                        (Object) slots.keySet().toArray(String[]::new))
                .invoke(runs -> runs.forEach(run ->
                        requireNonNull(slots.get((String) run[0])).add((Integer) run[1], List.of((Integer[]) run[2]))))
                .replaceWith(slots);
    }

    private Uni<Void> accept(
            Transaction transaction,
            List<Event<RunAssigned>> events,
            List<SeatedMachine> found,
            Map<String, CpuSlots> slots) {
        Map<String, SeatedMachine> byId = found.stream().collect(toMap(seated -> seated.node().id, seated -> seated));
        List<RunRow> accepted = new ArrayList<>();
        for (Event<RunAssigned> event : events) {
            SeatedMachine seated = byId.get(event.payload().getNodeId());
            if (seated != null && !restores.precedesRestore(event.time()) && canTake(seated, event.payload())) {
                RunRow run = new RunRow(event, seated.machine().id);
                run.cpuSlots = requireNonNull(slots.get(run.machineId))
                        .take(run.cpuMillis)
                        .toArray(Integer[]::new);
                accepted.add(run);
            } else {
                new RunRow(event, "")
                        .end(transaction, RunEnded.newBuilder().setCause(RunEnded.Cause.REFUSED), transaction.now());
            }
        }
        tellAgents(transaction, accepted);
        return transaction.insert(accepted);
    }

    /** A run that is being interrupted still ends as that, since its gang may have failed only because of it. */
    public Uni<Void> cancel(Transaction transaction, List<Event<StopAsked>> events) {
        return RunRow.unfinishedAmong(
                        transaction.session(),
                        events.stream().map(event -> event.payload().getRunId()).toList())
                .chain(runs -> stop(
                        transaction,
                        runs.stream().filter(run -> run.stopCause == null).toList(),
                        RunEnded.Cause.CANCELLED));
    }

    /**
     * Ends runs that cannot be given what they ask for. It goes by way of their agents, since an earlier session may have
     * started one.
     *
     * @param causes sentences for the submitters, by run id
     */
    public Uni<Void> failToStart(Transaction transaction, Map<String, String> causes) {
        return notStopping(transaction, causes.keySet()).chain(runs -> {
            runs.forEach(run -> run.stopMessage = causes.get(run.id));
            return stop(transaction, runs, RunEnded.Cause.START_FAILED);
        });
    }

    Uni<Void> stopIdle(Transaction transaction, Collection<String> runIds) {
        return notStopping(transaction, runIds).chain(runs -> stop(transaction, runs, RunEnded.Cause.IDLE));
    }

    private static Uni<List<RunRow>> notStopping(Transaction transaction, Collection<String> runIds) {
        return RunRow.unfinishedAmong(transaction.session(), runIds)
                .map(runs -> runs.stream().filter(run -> run.stopCause == null).toList());
    }

    public Uni<Void> interrupt(Transaction transaction, List<String> machineIds) {
        return RunRow.unfinishedOn(transaction.session(), machineIds)
                .chain(runs -> stop(
                        transaction,
                        runs.stream().filter(run -> run.stopCause == null).toList(),
                        RunEnded.Cause.INTERRUPTED));
    }

    /**
     * Interrupts some of a machine's runs. A silent agent is not waited for: its runs end now, and it kills them when it is
     * back.
     */
    public Uni<Void> takeBack(Transaction transaction, MachineRow machine, List<RunRow> runs) {
        if (!machine.stale) {
            return stop(
                    transaction,
                    runs.stream().filter(run -> run.stopCause == null).toList(),
                    RunEnded.Cause.INTERRUPTED);
        }
        runs.forEach(run -> run.end(
                transaction,
                RunEnded.newBuilder().setCause(RunEnded.Cause.INTERRUPTED).setMessage(RunEnding.INTERRUPTED),
                transaction.now()));
        return transaction.update(runs);
    }

    /** Ends runs whose end no agent will report. */
    public Uni<Void> lose(Transaction transaction, List<RunRow> runs, String why, Trace trace) {
        runs.forEach(run -> run.end(
                transaction, RunEnded.newBuilder().setCause(RunEnded.Cause.LOST).setMessage(why), transaction.now()));
        return transaction
                .update(runs)
                .chain(() -> nodes.releaseEmptied(
                        transaction, runs.stream().map(run -> run.machineId).collect(toSet()), trace));
    }

    private static boolean canTake(SeatedMachine seated, RunAssigned run) {
        return seated.node().state == Node.State.AVAILABLE
                && Collections.disjoint(seated.disabledIndexes(), run.getSpec().getAcceleratorIndexesList())
                && Devices.areAsAssigned(seated.machine().host(), run.getSpec())
                && Engines.suffice(seated.machine().host(), run.getSpec())
                && (run.getTrusted() || !seated.machine().host().getSingleUser());
    }

    private Uni<Void> stop(Transaction transaction, List<RunRow> runs, RunEnded.Cause cause) {
        runs.forEach(run -> run.stopCause = cause);
        tellAgents(transaction, runs);
        return transaction.update(runs);
    }

    private void tellAgents(Transaction transaction, List<RunRow> runs) {
        runs.stream()
                .map(run -> run.machineId)
                .distinct()
                .forEach(machineId -> signals.sendAfterCommit(transaction, wanted(machineId)));
    }
}
