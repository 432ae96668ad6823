package io.tarn.job.logs;

import io.tarn.api.v1.LogPiece;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;

/**
 * The log cursors of one job. If a restore found it unfinished they start with that restore's mark, as the same position may
 * have held other output before.
 */
@Rule
record MarkedCursors(String mark) {
    LogPosition parse(String cursor) {
        int end = cursor.indexOf('_');
        LogPosition position = LogPosition.parse(cursor.substring(end + 1));
        if (!cursor.isEmpty() && !cursor.substring(0, Math.max(end, 0)).equals(mark)) {
            throw Refusal.invalid(
                    "cursor",
                    "was given before the installation was restored from a backup. Read the log from its start.");
        }
        return position;
    }

    LogPiece mark(LogPiece piece) {
        return mark.isEmpty()
                ? piece
                : piece.toBuilder().setCursor(mark + "_" + piece.getCursor()).build();
    }
}
