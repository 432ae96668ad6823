package io.tarn.gateway.wire;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.ReadStream;
import org.jspecify.annotations.Nullable;

/** Reads a stream by the count, and holds its sender back while nobody asks. For use on the stream's event loop. */
public final class ByteReader {
    private static final int READ_AHEAD_BYTES = 64 * 1024;

    private @Nullable ReadStream<Buffer> stream;
    private Buffer held = Buffer.buffer();
    private int taken;
    private @Nullable Read waiting;
    private @Nullable Throwable failure;
    private boolean paused;
    private boolean ended;

    /** Whoever attaches the stream reports its failure, through {@link #fail}. */
    public void attach(ReadStream<Buffer> source) {
        stream = source;
        source.handler(this::receive).endHandler(nothing -> {
            ended = true;
            settle();
        });
        source.resume();
    }

    /** Gives fewer bytes than {@code count} only at the end of the stream. */
    public Uni<Buffer> read(int count) {
        return Uni.createFrom().emitter(emitter -> {
            waiting = new Read(count, emitter);
            settle();
        });
    }

    /** Fails the read that is waiting and all later ones, and drops whatever else arrives. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
            held = Buffer.buffer();
            taken = 0;
            settle();
        }
    }

    /** Whether the last byte has arrived, read or not. */
    public boolean hasEnded() {
        return ended;
    }

    private void receive(Buffer chunk) {
        if (failure != null) {
            return;
        }
        if (taken > 0) {
            held = Buffer.buffer(available() + chunk.length()).appendBuffer(held, taken, available());
            taken = 0;
        }
        held.appendBuffer(chunk);
        settle();
    }

    private void settle() {
        Read read = waiting;
        if (read != null && failure != null) {
            waiting = null;
            read.emitter().fail(failure);
        } else if (read != null && (ended || available() >= read.count())) {
            waiting = null;
            int start = taken;
            taken += Math.min(read.count(), available());
            read.emitter().complete(held.slice(start, taken));
        }
        boolean full = waiting == null && available() >= READ_AHEAD_BYTES;
        if (stream != null && !ended && full != paused) {
            paused = full;
            if (full) {
                stream.pause();
            } else {
                stream.resume();
            }
        }
    }

    private int available() {
        return held.length() - taken;
    }

    private record Read(int count, UniEmitter<? super Buffer> emitter) {}
}
