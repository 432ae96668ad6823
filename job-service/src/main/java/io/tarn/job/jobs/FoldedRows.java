package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * A listing in which an array is its first task alone. Its tasks' sequences follow one another, so the listing goes on
 * below the first, and does not read the others.
 */
final class FoldedRows {
    /** Whatever follows a task in a read is thrown away, and arrays tend to follow each other. */
    private static final int ROWS_A_READ = 64;

    private static final int ROWS_AFTER_AN_ARRAY = 2;

    private final Mutiny.StatelessSession session;
    private final Source source;
    private final List<JobRow> found = new ArrayList<>();

    FoldedRows(Mutiny.StatelessSession session, Source source) {
        this.session = session;
        this.source = source;
    }

    /** The listing with every task in it, by falling sequence. */
    interface Source {
        Uni<List<JobRow>> read(long before, int most);
    }

    Uni<List<JobRow>> read(long before, int most) {
        return read(before, most, ROWS_A_READ);
    }

    private Uni<List<JobRow>> read(long before, int most, int atOnce) {
        int wanted = Math.min(atOnce, most - found.size());
        if (wanted == 0) {
            return Uni.createFrom().item(found);
        }
        return source.read(before, wanted).chain(rows -> {
            for (JobRow row : rows) {
                if (row.arrayId != null) {
                    return TaskRows.first(session, row.poolId, row.arrayId)
                            .invoke(found::add)
                            .chain(first -> read(first.sequence, most, ROWS_AFTER_AN_ARRAY));
                }
                found.add(row);
            }
            return rows.size() < wanted ? Uni.createFrom().item(found) : read(rows.get(wanted - 1).sequence, most);
        });
    }
}
