package io.tarn.job.uploads;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.List;

/** Gathers an upload's messages, whatever their sizes, into pieces that are each worth a commit. */
@Rule
final class IncomingArchive {
    private static final int PIECE = 1 << 20;
    private static final ByteString GZIP_MAGIC = ByteString.fromHex("1f8b");

    private final Hasher hash = Hashing.sha256().newHasher();
    private final long largest;
    private ByteString gathered = ByteString.EMPTY;
    private long size;
    private int pieces;

    IncomingArchive(long largest) {
        this.largest = largest;
    }

    record Piece(int number, ByteString data) {}

    List<Piece> add(ByteString data) {
        size += data.size();
        if (size > largest) {
            throw Limits.uploadTooLarge(largest);
        }
        hash.putBytes(data.asReadOnlyByteBuffer());
        gathered = gathered.concat(data);
        List<Piece> full = new ArrayList<>();
        while (gathered.size() >= PIECE) {
            full.add(cut(PIECE));
        }
        return full;
    }

    /** The last piece, which may be empty. */
    Piece finish() {
        return cut(gathered.size());
    }

    long size() {
        return size;
    }

    /** Once, after {@link #finish}. */
    ByteString digest() {
        return ByteString.copyFrom(hash.hash().asBytes());
    }

    private Piece cut(int length) {
        if (pieces == 0 && !gathered.startsWith(GZIP_MAGIC)) {
            throw Refusal.invalid("data", "must be a gzipped tar archive, as 'tar czf' makes.");
        }
        Piece piece = new Piece(pieces++, gathered.substring(0, length));
        gathered = gathered.substring(length);
        return piece;
    }
}
