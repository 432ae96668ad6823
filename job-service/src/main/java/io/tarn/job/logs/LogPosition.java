package io.tarn.job.logs;

import com.google.protobuf.ByteString;
import io.tarn.api.v1.LogPiece;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a job's log: the runs' logs follow one another, each counted in bytes from 0. */
@Rule
record LogPosition(int run, long offset) {
    private static final Pattern CURSOR = Pattern.compile("(\\d{1,9})\\.(\\d{1,18})");

    static LogPosition parse(String cursor) {
        if (cursor.isEmpty()) {
            return new LogPosition(0, 0);
        }
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw Refusal.invalid("cursor", "is not one that a log gave: " + Refusal.quote(cursor) + ".");
        }
        return new LogPosition(Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2)));
    }

    String cursor() {
        return run + "." + offset;
    }

    /** What a stored chunk adds to a reader who is here: nothing that they have had, and the size of any gap before it. */
    Optional<LogPiece> read(int chunkRun, long start, ByteString data) {
        long from = chunkRun == run ? offset : 0;
        long end = start + data.size();
        if (chunkRun < run || end <= from) {
            return Optional.empty();
        }
        return Optional.of(LogPiece.newBuilder()
                .setRun(chunkRun)
                .setOmittedBytes(Math.max(0, start - from))
                .setData(data.substring((int) Math.max(0, from - start)))
                .setCursor(new LogPosition(chunkRun, end).cursor())
                .build());
    }
}
