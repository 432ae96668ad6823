package io.tarn.agent.tunnels;

import com.google.protobuf.ByteString;
import io.tarn.agent.keeper.Request;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The agent's end of a connection to tunnels.pl. One thread may read while another writes, and any may close it. */
final class Door implements AutoCloseable {
    static final char OPENED = 'O';
    static final char OUTPUT = '1';
    static final char ERROR_OUTPUT = '2';

    // These four come last.
    static final char EXITED = 'X';
    static final char PORT_CLOSED = 'C';
    static final char PORT_NOT_OPEN = 'P';
    static final char UNABLE = 'U';

    private static final int MOST_FRAME_BYTES = 1 << 16;

    private final SocketChannel socket;

    /** Any other kind says nothing. */
    record Frame(char kind, ByteString bytes) {}

    Door() throws IOException {
        socket = SocketChannel.open(StandardProtocolFamily.UNIX);
    }

    void knock(Path path, Request request) throws IOException {
        socket.connect(UnixDomainSocketAddress.of(path));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        request.writeTo(bytes);
        write(ByteString.copyFrom(bytes.toByteArray()));
    }

    void write(ByteString bytes) throws IOException {
        ByteBuffer rest = bytes.asReadOnlyByteBuffer();
        while (rest.hasRemaining()) {
            socket.write(rest);
        }
    }

    void endInput() throws IOException {
        socket.shutdownOutput();
    }

    Frame read() throws IOException {
        ByteBuffer head = read(1 + Integer.BYTES);
        char kind = (char) head.get();
        int length = head.getInt();
        if (length < 0 || length > MOST_FRAME_BYTES) {
            throw new IOException("A frame claims " + length + " bytes");
        }
        return new Frame(kind, ByteString.copyFrom(read(length)));
    }

    private ByteBuffer read(int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException();
            }
        }
        return bytes.flip();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }
}
