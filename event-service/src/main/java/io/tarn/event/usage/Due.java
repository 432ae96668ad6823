package io.tarn.event.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A mark that a project's blocks of one tier and span are missing or out of date. It commits with what outdated them, and
 * goes with their roll-up, so neither a late reading nor a crash leaves a tier wrong.
 */
record Due(Tier tier, String project, long time) {
    /** Updating a mark that is there locks it, so that no roll-up can take it before this transaction's rows show. */
    void mark(Sql sql) {
        // Long enough for a minute's last readings, and for the last of the finer blocks.
        int grace = tier == Tier.DETAIL ? 20 : 120 * tier.level;
        String upsert = """
                insert into usage_due (project, tier, time, due_time) values (?, ?, ?, ?)
                on conflict (project, tier, time) do update set due_time = excluded.due_time""";
        sql.execute(upsert, project, tier.level, time, time + tier.span + grace);
    }

    /** Removes the mark whose turn it is. */
    static Optional<Due> take(Sql sql, long now) {
        List<Due> taken = new ArrayList<>();
        sql.stream(row -> taken.add(new Due(Tier.at(row.getInt(1)), row.getString(2), row.getLong(3))), """
                delete from usage_due where (project, tier, time) = (
                    select project, tier, time from usage_due where due_time <= ?
                    order by tier, time limit 1 for update skip locked)
                returning tier, project, time""", now);
        return taken.stream().findFirst();
    }

    /** The marks of a project that touch a range. */
    static List<Due> within(Sql sql, String project, long start, long end) {
        List<Due> marks = new ArrayList<>();
        sql.stream(
                row -> marks.add(new Due(Tier.at(row.getInt(1)), project, row.getLong(2))),
                "select tier, time from usage_due where project = ? and time >= ? and time < ?",
                project,
                Tier.floor(start, Tier.HOURLY.span),
                Tier.ceiling(end, Tier.HOURLY.span));
        return marks;
    }
}
