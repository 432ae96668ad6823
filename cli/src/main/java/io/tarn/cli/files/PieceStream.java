package io.tarn.cli.files;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.ArchivePiece;
import io.tarn.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;

/** The bytes of a streamed archive. A call that breaks is an {@link IOException}, never an early end. */
public final class PieceStream extends InputStream {
    private final Iterator<ArchivePiece> pieces;
    private InputStream current = InputStream.nullInputStream();

    public PieceStream(Iterator<ArchivePiece> pieces) {
        this.pieces = pieces;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? current.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        return hasMore() ? current.read(bytes, offset, length) : -1;
    }

    private boolean hasMore() throws IOException {
        try {
            while (current.available() == 0 && pieces.hasNext()) {
                current = pieces.next().getData().newInput();
            }
            return current.available() > 0;
        } catch (StatusRuntimeException e) {
            throw new IOException(Failure.of(e).getMessage(), e);
        }
    }
}
