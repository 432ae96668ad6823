package io.tarn.agent.kubernetes;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;

/**
 * Turns one reading of a pod's log, in which each line follows its time and a space, into the output that earlier
 * readings have not given. It goes by times, since byte offsets shift when the kubelet rotates a log.
 */
final class StampedLines {
    private static final int LONGEST_STAMP = 40;

    private final StringBuilder stamp = new StringBuilder();
    private Instant latest;
    private long taken;
    private long toSkip;
    private boolean catchingUp = true;
    private Line line = Line.STAMP;

    /** The latest time that a line has had, and how many bytes of the lines with just that time have been taken. */
    record Position(Instant time, long bytes) {
        static final Position START = new Position(Instant.EPOCH, 0);
    }

    private enum Line {
        STAMP,
        OF_LATEST_TIME,
        /** Output and errors are stamped apart, so a line can follow a later one. */
        OUT_OF_ORDER,
        /** Taken before; or with no time, and so the kubelet's own words. */
        UNWANTED
    }

    StampedLines(Position from) {
        latest = from.time();
        taken = from.bytes();
        toSkip = from.bytes();
    }

    Position position() {
        return new Position(latest, taken);
    }

    byte[] take(ByteBuffer bytes) {
        ByteBuffer output = ByteBuffer.allocate(bytes.remaining());
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (line == Line.STAMP) {
                readStamp(next);
            } else if (line == Line.OUT_OF_ORDER) {
                output.put(next);
            } else if (line == Line.OF_LATEST_TIME && toSkip > 0) {
                toSkip--;
            } else if (line == Line.OF_LATEST_TIME) {
                output.put(next);
                taken++;
            }
            if (next == '\n') {
                stamp.setLength(0);
                line = Line.STAMP;
            }
        }
        return Arrays.copyOf(output.array(), output.position());
    }

    private void readStamp(byte next) {
        if (next != ' ' && stamp.length() < LONGEST_STAMP) {
            stamp.append((char) next);
            return;
        }
        try {
            line = begin(Instant.parse(stamp));
        } catch (DateTimeParseException e) {
            line = Line.UNWANTED;
        }
    }

    private Line begin(Instant time) {
        if (time.isBefore(latest)) {
            return catchingUp ? Line.UNWANTED : Line.OUT_OF_ORDER;
        }
        if (time.isAfter(latest)) {
            latest = time;
            taken = 0;
            toSkip = 0;
            catchingUp = false;
        }
        return Line.OF_LATEST_TIME;
    }
}
