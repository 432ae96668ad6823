package io.tarn.node.sessions;

import static java.util.stream.Collectors.partitioningBy;

import com.google.protobuf.util.Durations;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Welcome;
import io.tarn.agent.v1.Work;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Signals;
import io.tarn.node.machines.CredentialCommands;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.readings.Readings;
import io.tarn.node.runs.IdleRuns;
import io.tarn.node.runs.RunReports;
import io.tarn.node.runs.Runs;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The agents' streams that this replica holds. */
@Singleton
final class Sessions {
    private static final Logger LOG = Logger.getLogger(Sessions.class);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(4);
    private static final Duration TUNNEL_KEEP_ALIVE = Duration.ofSeconds(30);

    private final Map<String, AgentSession> byMachine = new ConcurrentHashMap<>();
    private final AtomicBoolean inRound = new AtomicBoolean();
    private final PendingWork pending;
    private final Presence presence;
    private final RunReports reports;
    private final Readings readings;
    private final IdleRuns idleRuns;
    private final MachineReports machineReports;
    private final Signals signals;

    Sessions(
            PendingWork pending,
            Presence presence,
            RunReports reports,
            Readings readings,
            IdleRuns idleRuns,
            MachineReports machineReports,
            Signals signals,
            MeterRegistry metrics,
            Vertx vertx) {
        this.pending = pending;
        this.presence = presence;
        this.reports = reports;
        this.readings = readings;
        this.idleRuns = idleRuns;
        this.machineReports = machineReports;
        this.signals = signals;
        metrics.gaugeMapSize("tarn.agents.connected", List.of(), byMachine);
        vertx.setPeriodic(HEARTBEAT_INTERVAL.toMillis(), timer -> makeRound());
        vertx.setPeriodic(
                TUNNEL_KEEP_ALIVE.toMillis(),
                timer -> byMachine.values().forEach(session -> session.tunnels.keepAlive()));
    }

    private void makeRound() {
        if (inRound.compareAndSet(false, true)) {
            Map<Boolean, List<AgentSession>> byHeard =
                    byMachine.values().stream().collect(partitioningBy(AgentSession::takeHeard));
            noteHeard(byHeard.getOrDefault(true, List.of()))
                    .chain(() -> endOusted(byHeard.getOrDefault(false, List.of())))
                    .chain(this::sendOverdueWork)
                    .eventually(() -> inRound.set(false))
                    .subscribe()
                    .with(done -> {}, failure -> LOG.warnf("Heartbeats could not be stored: %s", failure.getMessage()));
        }
    }

    Optional<AgentSession> of(String machineId) {
        return Optional.ofNullable(byMachine.get(machineId));
    }

    Multi<ServerMessage> connect(Call call, AgentMessage first, Multi<AgentMessage> rest) {
        if (!first.hasHello()) {
            throw Refusal.invalid("hello", "must be a session's first message.");
        }
        Abilities abilities = Abilities.of(first.getHello());
        return presence.arrive(first.getHello(), call.trace())
                .onItem()
                .transformToMulti(arrival ->
                        Multi.createFrom().emitter(out -> serve(arrival, abilities, rest, out, call.trace())));
    }

    private void serve(
            Presence.Arrival arrival,
            Abilities abilities,
            Multi<AgentMessage> in,
            MultiEmitter<? super ServerMessage> out,
            Trace trace) {
        AgentSession session =
                new AgentSession(arrival, abilities, out, pending, machineReports, reports, readings, idleRuns, trace);
        Optional.ofNullable(byMachine.put(session.machineId, session)).ifPresent(AgentSession::supersede);
        out.emit(ServerMessage.newBuilder()
                .setWelcome(Welcome.newBuilder()
                        .setMachineName(arrival.machineName())
                        .setReadingInterval(
                                Durations.fromMillis(readings.interval().toMillis()))
                        .setHeartbeatInterval(Durations.fromMillis(HEARTBEAT_INTERVAL.toMillis())))
                .build());
        List<Cancellable> subscriptions = List.of(
                signals.listen(Nodes.seated(session.machineId), session.dispatch::sendPreparation),
                signals.listen(CredentialCommands.revoked(session.machineId), session::supersede),
                signals.listen(Runs.wanted(session.machineId), session.dispatch::sendRuns),
                in.subscribe().with(session::receive, out::fail, out::complete));
        Runnable end = () -> {
            subscriptions.forEach(Cancellable::cancel);
            byMachine.remove(session.machineId, session);
            session.ended();
            presence.leave(session.id)
                    .subscribe()
                    .with(done -> {}, failure -> LOG.debug("A session's end could not be stored", failure));
        };
        out.onTermination(end);
        session.dispatch.sendWork(
                Work.newBuilder().addAllStop(arrival.unwantedRuns()).build());
        session.dispatch.sendPreparation();
        session.dispatch.sendRuns();
    }

    /** One write for all of this replica's agents. */
    private Uni<Void> noteHeard(List<AgentSession> heard) {
        if (heard.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return presence.heard(heard.stream().map(session -> session.id).toList())
                .invoke(current -> heard.forEach(session -> {
                    Boolean rotationDue = current.get(session.id);
                    if (rotationDue == null) {
                        session.supersede();
                    } else if (rotationDue) {
                        session.askForRotation();
                    }
                }))
                .replaceWithVoid();
    }

    /** An agent that another replica has shut out must not keep its stream, and get work on it, by saying nothing. */
    private Uni<Void> endOusted(List<AgentSession> quiet) {
        if (quiet.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return presence.ousted(quiet)
                .invoke(ousted -> quiet.stream()
                        .filter(session -> ousted.contains(session.id))
                        .forEach(AgentSession::supersede))
                .replaceWithVoid();
    }

    /** The safety net for work that another replica stored, whose signal does not reach this one. */
    private Uni<Void> sendOverdueWork() {
        return pending.machinesToPrepare()
                .invoke(machineIds -> dispatchesOf(machineIds).forEach(Dispatch::sendPreparation))
                .chain(pending::machinesWithRuns)
                .invoke(machineIds -> dispatchesOf(machineIds).forEach(Dispatch::sendRuns))
                .replaceWithVoid();
    }

    private Stream<Dispatch> dispatchesOf(List<String> machineIds) {
        return machineIds.stream().flatMap(id -> of(id).stream()).map(session -> session.dispatch);
    }
}
