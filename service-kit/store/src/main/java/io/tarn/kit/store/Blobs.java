package io.tarn.kit.store;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;

/** Contracts' messages kept whole in {@code bytea} columns, for values that no query looks into. */
public final class Blobs {
    private Blobs() {}

    public static <T> T read(Parser<T> parser, byte[] stored) {
        try {
            return parser.parseFrom(stored);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("A stored message cannot be read", e);
        }
    }
}
