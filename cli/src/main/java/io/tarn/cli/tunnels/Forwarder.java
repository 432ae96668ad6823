package io.tarn.cli.tunnels;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.ForwardJobPortRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.api.v1.TunnelServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Conversation;
import io.tarn.cli.jobs.JobName;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Listens on this machine's loopback address, and gives each connection a tunnel to a port of a job. */
public final class Forwarder implements AutoCloseable {
    private static final int BACKLOG = 128;

    private final Api api;
    private final Shell shell;
    private final JobName job;
    private final int rank;
    private final List<ServerSocket> listeners = new ArrayList<>();
    private final AtomicReference<String> lastTrouble = new AtomicReference<>("");

    public Forwarder(Session session, JobName job, int rank) {
        this.api = session.api();
        this.shell = session.shell();
        this.job = job;
        this.rank = rank;
    }

    /** Fails if the caller or the agent will never do. A job or a server that is still starting gets only a remark. */
    public void listen(PortPair ports) {
        try {
            open(ports.remote()).close();
        } catch (StatusRuntimeException e) {
            if (!Api.isRefusal(e, Reason.PORT_NOT_OPEN) && !Api.isRefusal(e, Reason.JOB_NOT_RUNNING)) {
                throw e;
            }
            shell.tell(Failure.of(e).getMessage() + " Each connection tries again.");
        }
        ServerSocket listener = bind(ports);
        listeners.add(listener);
        Tunnel.inBackground("forward", () -> accept(listener, ports.remote()));
        shell.print("Forwarding 127.0.0.1:" + listener.getLocalPort() + " to port " + ports.remote() + " of job "
                + job.id() + ".");
    }

    private static ServerSocket bind(PortPair ports) {
        try {
            return new ServerSocket(ports.local(), BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (IOException e) {
            throw new Failure("Port " + ports.local() + " cannot be used here: " + e.getMessage()
                    + ". Name another as LOCAL:" + ports.remote() + ", or take any free one with :" + ports.remote()
                    + ".");
        }
    }

    private void accept(ServerSocket listener, int port) {
        try {
            while (true) {
                Socket connection = listener.accept();
                Tunnel.inBackground("forward", () -> serve(connection, port));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                shell.tell("tarn: Port " + listener.getLocalPort() + " takes no more connections: " + e.getMessage());
            }
        }
    }

    private void serve(Socket connection, int port) {
        try (connection) {
            connection.setTcpNoDelay(true);
            // A connection that breaks off is reset, so that its client cannot take what it got for the whole.
            connection.setSoLinger(true, 0);
            OutputStream client = connection.getOutputStream();
            TunnelPiece last = new Tunnel<>(
                            open(port),
                            input -> ForwardJobPortRequest.newBuilder()
                                    .setInput(input)
                                    .build())
                    .carry(
                            connection.getInputStream(),
                            piece -> piece.getOutput().writeTo(client));
            connection.setSoLinger(last.getRunEnded(), 0);
            lastTrouble.set("");
        } catch (IOException e) {
            // The client has gone.
        } catch (RuntimeException e) {
            String trouble = Failure.of(e).getMessage();
            boolean clientLeft = Status.fromThrowable(e).getCode() == Status.Code.CANCELLED;
            // A browser tries again and again.
            if (!clientLeft && !trouble.equals(lastTrouble.getAndSet(trouble))) {
                shell.tell("tarn: " + trouble);
            }
        }
    }

    private Conversation<ForwardJobPortRequest, TunnelPiece> open(int port) {
        return api.converse(
                TunnelServiceGrpc.getForwardJobPortMethod(),
                ForwardJobPortRequest.newBuilder()
                        .setProject(job.project())
                        .setPool(job.pool())
                        .setJob(job.id())
                        .setRank(rank)
                        .setPort(port)
                        .build());
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket listener : listeners) {
            listener.close();
        }
    }
}
