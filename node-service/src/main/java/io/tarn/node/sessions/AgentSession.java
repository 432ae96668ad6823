package io.tarn.node.sessions;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.Hello.Ability;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.ReportStored;
import io.tarn.agent.v1.RotateCredential;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.node.readings.Readings;
import io.tarn.node.runs.IdleRuns;
import io.tarn.node.runs.RunReports;
import io.tarn.node.tunnels.Tunnels;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** One agent's open stream. Any failure ends it: the agent connects again, and repeats what was not stored. */
final class AgentSession {
    private static final Duration FILE_PATIENCE = Duration.ofSeconds(60);

    final String id;
    final String machineId;
    final Dispatch dispatch;
    final Abilities abilities;
    final Tunnels tunnels;

    private final MultiEmitter<? super ServerMessage> out;
    private final MachineReports machine;
    private final RunReports reports;
    private final Readings readings;
    private final IdleRuns idleRuns;
    private final Trace trace;
    private final AtomicBoolean heard = new AtomicBoolean();
    private final AtomicBoolean storingReport = new AtomicBoolean();
    private final Map<String, CompletableFuture<FilePiece>> awaitedPieces = new ConcurrentHashMap<>();

    private CompletableFuture<Void> lastStored = CompletableFuture.completedFuture(null);

    AgentSession(
            Presence.Arrival arrival,
            Abilities abilities,
            MultiEmitter<? super ServerMessage> out,
            PendingWork pending,
            MachineReports machine,
            RunReports reports,
            Readings readings,
            IdleRuns idleRuns,
            Trace trace) {
        this.id = arrival.sessionId();
        this.machineId = arrival.machineId();
        this.out = out;
        this.machine = machine;
        this.reports = reports;
        this.readings = readings;
        this.trace = trace;
        this.abilities = abilities;
        this.idleRuns = idleRuns;
        this.dispatch = new Dispatch(pending, machineId, abilities, out::emit, out::fail);
        this.tunnels = new Tunnels(
                order -> out.emit(
                        ServerMessage.newBuilder().setTunnelOrder(order).build()),
                idleRuns::used);
    }

    void receive(AgentMessage message) {
        heard.set(true);
        switch (message.getMessageCase()) {
            case HEARTBEAT ->
                out.emit(ServerMessage.newBuilder()
                        .setHeartbeat(Heartbeat.getDefaultInstance())
                        .build());
            case PREPARED, HEALTH, PROVISIONED -> inTurn(machine.store(machineId, message, trace));
            case REPORT -> store(message.getReport());
            case READING -> {
                readings.offer(machineId, message.getReading());
                idleRuns.measured(machineId, message.getReading());
            }
            case TUNNEL_NEWS -> tunnels.receive(message.getTunnelNews());
            case FILE_PIECE ->
                Optional.ofNullable(awaitedPieces.remove(message.getFilePiece().getTransferId()))
                        .ifPresent(awaited -> awaited.complete(message.getFilePiece()));
            case HELLO -> out.fail(Refusal.invalid("hello", "must come once, at the start of a session."));
            case MESSAGE_NOT_SET -> {
                // From a newer agent.
            }
        }
    }

    /** So that a later word on the machine is never overwritten by an earlier one. */
    private synchronized void inTurn(Uni<Void> storing) {
        lastStored = lastStored.thenCompose(
                done -> storing.onFailure().invoke(out::fail).subscribeAsCompletionStage());
    }

    private void store(Report report) {
        if (!storingReport.compareAndSet(false, true)) {
            out.fail(Refusal.invalid("report", "must wait until the one before it is stored."));
            return;
        }
        reports.store(machineId, report)
                .subscribe()
                .with(
                        stored -> {
                            storingReport.set(false);
                            out.emit(ServerMessage.newBuilder()
                                    .setReportStored(ReportStored.getDefaultInstance())
                                    .build());
                        },
                        out::fail);
    }

    /** Whether the agent has said anything since this was last asked. */
    boolean takeHeard() {
        return heard.getAndSet(false);
    }

    Uni<FilePiece> nextPiece(ReadFiles request) {
        return Uni.createFrom()
                .completionStage(() -> {
                    CompletableFuture<FilePiece> piece = new CompletableFuture<>();
                    awaitedPieces.put(request.getTransferId(), piece);
                    out.emit(ServerMessage.newBuilder().setReadFiles(request).build());
                    return piece;
                })
                .ifNoItem()
                .after(FILE_PATIENCE)
                .failWith(AgentSession::agentGone);
    }

    void abandon(ReadFiles request) {
        awaitedPieces.remove(request.getTransferId());
        out.emit(ServerMessage.newBuilder()
                .setReadFiles(request.toBuilder().setCancel(true))
                .build());
    }

    void askForRotation() {
        if (abilities.declared().contains(Ability.ROTATION)) {
            out.emit(ServerMessage.newBuilder()
                    .setRotateCredential(RotateCredential.getDefaultInstance())
                    .build());
        }
    }

    void supersede() {
        out.fail(superseded());
    }

    static Refusal superseded() {
        return new Refusal(Reason.UNAVAILABLE, "This session is no longer the machine's. Connect again.");
    }

    void ended() {
        tunnels.breakAll();
        awaitedPieces.values().forEach(piece -> piece.completeExceptionally(agentGone()));
    }

    static Refusal agentGone() {
        return new Refusal(
                Reason.UNAVAILABLE, "The agent of the machine that has the files does not answer. Try again.");
    }
}
