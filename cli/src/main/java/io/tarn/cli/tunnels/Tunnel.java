package io.tarn.cli.tunnels;

import com.google.protobuf.ByteString;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.cli.api.Conversation;
import io.tarn.contracts.TunnelLimits;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Carries one stream of bytes into a job, and what comes back out of it. */
final class Tunnel<Q> {
    private final Conversation<Q, TunnelPiece> conversation;
    private final Function<ByteString, Q> asRequest;
    private final Semaphore room = new Semaphore(0);

    interface Receiver {
        void take(TunnelPiece piece) throws IOException;
    }

    Tunnel(Conversation<Q, TunnelPiece> conversation, Function<ByteString, Q> asRequest) {
        this.conversation = conversation;
        this.asRequest = asRequest;
    }

    static Thread inBackground(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns the last piece once the job's end has closed. Input that cannot be read breaks the tunnel off. */
    TunnelPiece carry(InputStream input, Receiver receiver) throws IOException {
        Thread sender = inBackground("tunnel-input", () -> send(input));
        try (conversation) {
            TunnelPiece last = TunnelPiece.getDefaultInstance();
            for (Optional<TunnelPiece> piece = conversation.next(); piece.isPresent(); piece = conversation.next()) {
                last = piece.get();
                room.release(last.getRoom());
                receiver.take(last);
            }
            return last;
        } finally {
            sender.interrupt();
        }
    }

    private void send(InputStream input) {
        byte[] buffer = new byte[TunnelLimits.PIECE_BYTES];
        try {
            for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                room.acquire();
                conversation.send(asRequest.apply(ByteString.copyFrom(buffer, 0, count)));
            }
            conversation.endRequests();
        } catch (IOException | InterruptedException e) {
            conversation.close();
        }
    }
}
