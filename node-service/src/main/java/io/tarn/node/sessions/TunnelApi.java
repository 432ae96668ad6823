package io.tarn.node.sessions;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.ExecInJobRequest;
import io.tarn.api.v1.ForwardJobPortRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.api.v1.TunnelServiceGrpc;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.AbsentAgent;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Endpoints;
import io.tarn.kit.audit.AuditRecords;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.node.runs.RunRow;
import io.tarn.node.tunnels.Tunnels;
import java.util.Optional;

/** Lets a job's submitter into its run, and nobody else, whatever their role. */
@GrpcService
final class TunnelApi implements BindableService {
    private static final int LAST_PORT = 65_535;
    private static final int MOST_COMMAND_BYTES = 1 << 20;

    private final Endpoints endpoints;
    private final Database database;
    private final KnownPools pools;
    private final Sessions sessions;

    private record Way(Tunnels tunnels, TunnelOrder.Open.Builder target) {}

    TunnelApi(Endpoints endpoints, Database database, KnownPools pools, Sessions sessions) {
        this.endpoints = endpoints;
        this.database = database;
        this.pools = pools;
        this.sessions = sessions;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(TunnelServiceGrpc.getServiceDescriptor())
                .clientStream(TunnelServiceGrpc.getExecInJobMethod(), this::exec)
                .clientStream(TunnelServiceGrpc.getForwardJobPortMethod(), this::forward)
                .build();
    }

    /** Recorded before the agent is asked, so that no command runs unrecorded. */
    private Multi<TunnelPiece> exec(Call call, ExecInJobRequest request, Multi<ExecInJobRequest> rest) {
        if (request.getCommandCount() == 0 || request.getCommand(0).isEmpty()) {
            throw Refusal.invalid("command", "must start with the program to run.");
        }
        requireNoInput(request.getInput());
        if (request.getSerializedSize() > MOST_COMMAND_BYTES) {
            throw Refusal.overLimit("bytes in a command", MOST_COMMAND_BYTES);
        }
        return wayInto(call, request.getProject(), request.getPool(), request.getJob(), request.getRank())
                .call(() -> record(call, request))
                .onItem()
                .transformToMulti(way -> way.tunnels()
                        .open(
                                way.target()
                                        .addAllCommand(request.getCommandList())
                                        .build(),
                                rest.map(ExecInJobRequest::getInput),
                                Uni.createFrom().voidItem()));
    }

    /** Recorded once the agent has found the port to be the job's, and before a byte passes. */
    private Multi<TunnelPiece> forward(Call call, ForwardJobPortRequest request, Multi<ForwardJobPortRequest> rest) {
        if (request.getPort() < 1 || request.getPort() > LAST_PORT) {
            throw Refusal.invalid("port", "must be from 1 to " + LAST_PORT + ", not " + request.getPort() + ".");
        }
        requireNoInput(request.getInput());
        return wayInto(call, request.getProject(), request.getPool(), request.getJob(), request.getRank())
                .onItem()
                .transformToMulti(way -> way.tunnels()
                        .open(
                                way.target().setPort(request.getPort()).build(),
                                rest.map(ForwardJobPortRequest::getInput),
                                record(call, request)));
    }

    private static void requireNoInput(ByteString input) {
        if (!input.isEmpty()) {
            throw Refusal.invalid("input", "must wait until a reply has given room for it.");
        }
    }

    private Uni<Way> wayInto(Call call, String project, String pool, String job, int rank) {
        return pools.idOf(call, project, pool)
                .chain(poolId -> database.read(session -> RunRow.latestOfJob(session, poolId, job, rank)))
                .map(latest -> {
                    RunRow run = admit(call, latest, job, rank);
                    AgentSession agent = sessions.of(run.machineId).orElseThrow(AbsentAgent::refusal);
                    agent.abilities.obstacleToTunnels().ifPresent(cause -> {
                        throw new Refusal(Reason.AGENT_UNABLE, cause);
                    });
                    return new Way(agent.tunnels, TunnelOrder.Open.newBuilder().setRunId(run.id));
                });
    }

    private static RunRow admit(Call call, Optional<RunRow> latest, String job, int rank) {
        if (latest.filter(run -> !run.userId.equals(call.caller().id())).isPresent()) {
            throw new Refusal(
                    Reason.PERMISSION_DENIED,
                    "Only the one who submitted a job may run a command in it or reach its ports.");
        }
        return latest.filter(run -> run.started && !run.hasEnded())
                .orElseThrow(() -> new Refusal(
                        Reason.JOB_NOT_RUNNING,
                        "No job " + Refusal.quote(job) + (rank == 0 ? "" : " with a rank " + rank)
                                + " is running in this pool."));
    }

    private Uni<Void> record(Call call, Message request) {
        return database.transact(transaction -> {
            AuditRecord record = AuditRecords.done(call, request, TunnelPiece.getDefaultInstance(), transaction.now());
            transaction.raise(
                    AuditRecords.key(record),
                    AuditRecorded.newBuilder().addRecords(record).build(),
                    call.trace());
            return Uni.createFrom().voidItem();
        });
    }
}
