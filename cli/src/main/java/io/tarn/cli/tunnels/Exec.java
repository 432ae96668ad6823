package io.tarn.cli.tunnels;

import io.tarn.api.v1.ExecInJobRequest;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.api.v1.TunnelServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.jobs.JobName;
import java.io.IOException;
import java.util.List;

/** Runs a command in a job, with this process's standard streams for its own. */
public final class Exec {
    private static final int KILLED = 128 + 9;

    private Exec() {}

    /** Returns the command's exit code. */
    public static int run(Session session, JobName job, int rank, List<String> command) throws IOException {
        Shell shell = session.shell();
        ExecInJobRequest request = ExecInJobRequest.newBuilder()
                .setProject(job.project())
                .setPool(job.pool())
                .setJob(job.id())
                .setRank(rank)
                .addAllCommand(command)
                .build();
        TunnelPiece last = new Tunnel<>(
                        session.api().converse(TunnelServiceGrpc.getExecInJobMethod(), request),
                        input -> ExecInJobRequest.newBuilder().setInput(input).build())
                .carry(shell.keyboard().bytes(), piece -> {
                    piece.getOutput().writeTo(shell.out());
                    piece.getErrorOutput().writeTo(shell.err());
                    shell.requireReader();
                });
        if (last.getRunEnded()) {
            throw new Failure("The run of job " + job.id() + " has ended, and the command with it.", KILLED);
        }
        if (!last.hasExitCode()) {
            throw new Failure("The connection was closed before the command had ended.");
        }
        return last.getExitCode();
    }
}
