package io.tarn.node.sessions;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.api.v1.ArchivePiece;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.ReadJobFilesRequest;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.AbsentAgent;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Endpoints;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.node.runs.RunRow;
import java.util.UUID;

/** Fetches a job's files from the agent that ran it, one piece for each that the caller has taken. */
@GrpcService
final class JobFiles implements BindableService {
    private final Endpoints endpoints;
    private final Database database;
    private final KnownPools pools;
    private final Sessions sessions;

    JobFiles(Endpoints endpoints, Database database, KnownPools pools, Sessions sessions) {
        this.endpoints = endpoints;
        this.database = database;
        this.pools = pools;
        this.sessions = sessions;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(JobFileServiceGrpc.getServiceDescriptor())
                .serverStream(JobFileServiceGrpc.getReadJobFilesMethod(), this::read)
                .build();
    }

    private Multi<ArchivePiece> read(Call call, ReadJobFilesRequest request) {
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.read(
                        session -> RunRow.latestOfJob(session, poolId, request.getJob(), request.getRank())))
                .map(run -> run.orElseThrow(() -> neverStarted(request)))
                .invoke(run -> Access.requireControlOfJob(call.caller(), request.getProject(), run.userId))
                .onItem()
                .transformToMulti(run -> transfer(
                        sessions.of(run.machineId).orElseThrow(AbsentAgent::refusal), run.id, request.getPath()));
    }

    private static Refusal neverStarted(ReadJobFilesRequest request) {
        String rank = request.getRank() == 0 ? "" : " with a rank " + request.getRank();
        return new Refusal(
                Reason.FILES_UNAVAILABLE,
                "No job " + Refusal.quote(request.getJob()) + rank + " has started in this pool, so it has no folder.");
    }

    private static Multi<ArchivePiece> transfer(AgentSession agent, String runId, String path) {
        ReadFiles next = ReadFiles.newBuilder()
                .setTransferId(UUID.randomUUID().toString())
                .setRunId(runId)
                .setPath(path)
                .build();
        return agent.nextPiece(next)
                .invoke(piece -> requireRead(piece, path))
                .repeat()
                .whilst(piece -> !piece.getLast())
                .map(piece -> ArchivePiece.newBuilder().setData(piece.getData()).build())
                .onTermination()
                .invoke((failure, cancelled) -> {
                    if (failure != null || cancelled) {
                        agent.abandon(next);
                    }
                });
    }

    private static void requireRead(FilePiece piece, String path) {
        if (piece.getFailure() == FilePiece.Failure.NO_SUCH_PATH) {
            throw new Refusal(Reason.NOT_FOUND, "The job's folder has no " + Refusal.quote(path) + ".");
        }
        if (piece.getFailure() != FilePiece.Failure.FAILURE_UNSPECIFIED) {
            throw new Refusal(Reason.FILES_UNAVAILABLE, piece.getMessage());
        }
    }
}
