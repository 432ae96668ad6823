package io.tarn.contracts;

/** What bounds the memory that a tunnel takes at each hop. */
public final class TunnelLimits {
    public static final int PIECE_BYTES = 64 << 10;

    /** The room that each direction starts with. */
    public static final int PIECES_UNDER_WAY = 8;

    private TunnelLimits() {}
}
