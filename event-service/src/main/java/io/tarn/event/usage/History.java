package io.tarn.event.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One subject's history as of one moment. Where a tier is not yet rolled up, or out of date, it is read from the tier
 * below, and in the end from the samples. So an answer does not depend on how far the roll-ups have come.
 */
final class History {
    private final Sql sql;
    private final String project;
    private final Subject subject;
    private final long settled;

    /** Must be the first to use the transaction. Slots after {@code settled} are left out. */
    History(Sql sql, String project, Subject subject, long settled) {
        this.sql = sql;
        this.project = project;
        this.subject = subject;
        this.settled = settled;
        sql.execute("set transaction isolation level repeatable read, read only");
        // A plan that is made for any range locks every partition, and so costs more the more is stored.
        sql.execute("set local plan_cache_mode = force_custom_plan");
    }

    /** Gives blocks of this tier or a finer one that cover the range once, in no order. They may reach past its ends. */
    void read(Tier tier, long start, long end, Consumer<Block> taker) {
        if (start < end) {
            read(tier, start, end, Due.within(sql, project, start, end), taker);
        }
    }

    private void read(Tier tier, long start, long end, List<Due> marks, Consumer<Block> taker) {
        long first = Tier.floor(start, tier.span);
        SortedSet<Long> outdated = marks.stream()
                .filter(due -> due.tier().compareTo(tier) <= 0)
                .map(due -> Tier.floor(due.time(), tier.span))
                .filter(time -> time >= first && time < end)
                .collect(Collectors.toCollection(TreeSet::new));
        sql.stream(
                row -> {
                    if (!outdated.contains(row.getLong(1))) {
                        taker.accept(settledPart(Packing.block(tier, row.getLong(1), row.getBytes(2))));
                    }
                },
                "select time, block from " + tier.table()
                        + " where project = ? and pool_id = ? and subject = ? and time >= ? and time < ?",
                project,
                subject.poolId(),
                subject.key(),
                first,
                end);
        for (long time : outdated) {
            if (tier == Tier.DETAIL) {
                readSamples(time, taker);
            } else {
                read(tier.finer(), Math.max(start, time), Math.min(end, time + tier.span), marks, taker);
            }
        }
    }

    /** While readings lag, a minute can be rolled up before all of its slots are whole. */
    private Block settledPart(Block block) {
        if (block.timeOf(block.size - 1) <= settled) {
            return block;
        }
        Block part = new Block(block.start, block.step, (int)
                Math.max(0, Math.floorDiv(settled - block.start, block.step) + 1));
        part.add(block);
        return part;
    }

    private void readSamples(long time, Consumer<Block> taker) {
        if (time > settled) {
            return;
        }
        String nothing = "''::bytea";
        StringBuilder query = new StringBuilder("select pool_id, node, slot, %s, %s, %s"
                .formatted(
                        subject.isOfRuns() ? nothing : "totals",
                        subject.isNode() ? "devices" : nothing,
                        subject.isOfRuns() ? "runs" : nothing));
        query.append(" from usage_sample where project = ? and time = ? and slot <= ?");
        List<Object> parameters = new ArrayList<>(List.of(project, time, settled));
        if (!subject.poolId().isEmpty()) {
            query.append(" and pool_id = ?");
            parameters.add(subject.poolId());
        }
        if (subject.isNode()) {
            query.append(" and node = ?");
            parameters.add(subject.name());
        } else if (subject.isOfRuns()) {
            // Only spares the reading of rows that cannot count.
            query.append(" and position(convert_to(?, 'UTF8') in runs) > 0");
            parameters.add(subject.name());
        }
        Minute minute = new Minute(time, subject::equals, (same, block) -> taker.accept(block));
        sql.stream(samplesInto(minute), query.toString(), parameters.toArray());
        minute.finish();
    }

    /** For rows of pool, node, slot, totals, devices and runs. */
    static Sql.RowTaker samplesInto(Minute minute) {
        return row -> minute.add(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                Packing.sample(row.getBytes(4), row.getBytes(5), row.getBytes(6)));
    }
}
