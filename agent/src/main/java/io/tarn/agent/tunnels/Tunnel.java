package io.tarn.agent.tunnels;

import com.google.protobuf.ByteString;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.session.Loop;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.TunnelLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Copies between one connection to a keeper's door and the agent's stream, with a thread each way. */
final class Tunnel {
    final String runId;

    private final String id;
    private final Consumer<TunnelNews> news;
    private final Door door = new Door();
    private final Semaphore room = new Semaphore(TunnelLimits.PIECES_UNDER_WAY);
    private final ExecutorService reader = Executors.newSingleThreadExecutor(Loop.daemons("tunnel-output"));
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Loop.daemons("tunnel-input"));

    Tunnel(String id, String runId, Consumer<TunnelNews> news) throws IOException {
        this.id = id;
        this.runId = runId;
        this.news = news;
    }

    static TunnelNews refusal(String id, Reason reason, String message) {
        return TunnelNews.newBuilder()
                .setTunnelId(id)
                .setRefusal(reason)
                .setMessage(message)
                .build();
    }

    void open(Path path, Request request) {
        reader.execute(() -> {
            try {
                door.knock(path, request);
                copyOutput();
            } catch (IOException e) {
                news.accept(refusal(
                        id,
                        Reason.AGENT_UNABLE,
                        "The job's run cannot be reached: it is ending, or an older agent started it."));
            }
        });
    }

    /** Only once it is open. */
    void write(ByteString input) {
        writer.execute(() -> {
            try {
                door.write(input);
                tell(TunnelPiece.newBuilder().setRoom(1), false);
            } catch (IOException e) {
                // The reader tells of the end, after the output that came before it.
            }
        });
    }

    void endInput() {
        writer.execute(() -> {
            try {
                door.endInput();
            } catch (IOException e) {
                // As in write.
            }
        });
    }

    void giveRoom(int pieces) {
        room.release(pieces);
    }

    /** A command that is still running is ended. */
    void close() {
        door.close();
        writer.shutdownNow();
        reader.shutdownNow();
    }

    private void copyOutput() {
        boolean opened = false;
        try {
            for (Door.Frame frame = door.read(); pass(frame); frame = door.read()) {
                opened = true;
            }
        } catch (IOException e) {
            // A relay says nothing when it is killed with its run.
            if (opened) {
                tell(TunnelPiece.newBuilder().setRunEnded(true), true);
            } else {
                news.accept(refusal(id, Reason.JOB_NOT_RUNNING, Tunnels.RUN_ENDED));
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says whether more follows. */
    private boolean pass(Door.Frame frame) throws InterruptedException {
        TunnelPiece.Builder piece = TunnelPiece.newBuilder();
        ByteString bytes = frame.bytes();
        switch (frame.kind()) {
            case Door.OPENED -> tell(piece.setRoom(TunnelLimits.PIECES_UNDER_WAY), false);
            case Door.OUTPUT, Door.ERROR_OUTPUT -> {
                room.acquire();
                tell(frame.kind() == Door.OUTPUT ? piece.setOutput(bytes) : piece.setErrorOutput(bytes), false);
            }
            case Door.EXITED, Door.PORT_CLOSED -> {
                tell(bytes.isEmpty() ? piece : piece.setExitCode(Integer.parseInt(bytes.toStringUtf8())), true);
                return false;
            }
            case Door.PORT_NOT_OPEN, Door.UNABLE -> {
                Reason reason = frame.kind() == Door.UNABLE ? Reason.AGENT_UNABLE : Reason.PORT_NOT_OPEN;
                news.accept(refusal(id, reason, bytes.toStringUtf8()));
                return false;
            }
            default -> {}
        }
        return true;
    }

    private void tell(TunnelPiece.Builder piece, boolean last) {
        news.accept(TunnelNews.newBuilder()
                .setTunnelId(id)
                .setPiece(piece)
                .setLast(last)
                .build());
    }
}
