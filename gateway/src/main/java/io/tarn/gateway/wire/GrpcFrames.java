package io.tarn.gateway.wire;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.Messages;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;

/**
 * gRPC's messages in an HTTP/2 body: a compression flag, a length, the bytes. Vert.x's own gRPC streams do not serve a
 * gateway: they queue sixteen messages of any size, miss a lost connection, and inflate without a limit.
 */
public final class GrpcFrames implements Messages {
    public static final String CONTENT_TYPE = "application/grpc";
    public static final String STATUS = "grpc-status";
    public static final String MESSAGE = "grpc-message";
    public static final String DETAILS = "grpc-status-details-bin";

    private static final int PREFIX_BYTES = 5;

    private final ByteReader body;
    private final Message prototype;
    private final int largestBytes;
    private final Supplier<Refusal> tooLarge;

    public GrpcFrames(ByteReader body, Message prototype, int largestBytes, Supplier<Refusal> tooLarge) {
        this.body = body;
        this.prototype = prototype;
        this.largestBytes = largestBytes;
        this.tooLarge = tooLarge;
    }

    public static Buffer frame(Message message) {
        byte[] bytes = message.toByteArray();
        return Buffer.buffer(PREFIX_BYTES + bytes.length)
                .appendByte((byte) 0)
                .appendInt(bytes.length)
                .appendBytes(bytes);
    }

    @Override
    public Uni<Optional<Message>> next() {
        return body.read(PREFIX_BYTES).chain(prefix -> {
            if (prefix.length() == 0) {
                return Uni.createFrom().item(Optional.empty());
            }
            long length = whole(prefix, PREFIX_BYTES).getUnsignedInt(1);
            if (length > largestBytes) {
                throw tooLarge.get();
            }
            boolean compressed = prefix.getByte(0) != 0;
            return body.read((int) length)
                    .map(bytes -> Optional.of(parse(whole(bytes, length).getBytes(), compressed)));
        });
    }

    private static Buffer whole(Buffer bytes, long length) {
        if (bytes.length() < length) {
            throw Refusal.invalid("The stream", "ends in the middle of a message.");
        }
        return bytes;
    }

    private Message parse(byte[] bytes, boolean compressed) {
        try {
            return prototype.getParserForType().parseFrom(compressed ? inflate(bytes) : bytes);
        } catch (IOException e) {
            throw Refusal.invalid(
                    "The message",
                    "is not a %s, plain or gzipped: %s"
                            .formatted(prototype.getDescriptorForType().getFullName(), e.getMessage()));
        }
    }

    private byte[] inflate(byte[] bytes) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            byte[] plain = in.readNBytes(largestBytes + 1);
            if (plain.length > largestBytes) {
                throw tooLarge.get();
            }
            return plain;
        }
    }
}
