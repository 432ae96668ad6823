package io.tarn.event.usage;

import javax.sql.DataSource;

/** The partitions of one table, each named after its first second. */
record Partitions(String table, int width) {
    static final Partitions SAMPLES = new Partitions("usage_sample", 600);

    static Partitions of(Tier tier) {
        return new Partitions(tier.table(), tier.partition);
    }

    /** Attaching, unlike creating in place, waits for no reader of the table. */
    void ensure(Sql sql, long time) {
        long start = Tier.floor(time, width);
        String name = table + "_" + start;
        if (!exists(sql, name)) {
            sql.execute("select pg_advisory_xact_lock(hashtextextended(?, 0))", name);
            if (!exists(sql, name)) {
                sql.execute("create table " + name + " (like " + table + " including all)");
                sql.execute("alter table %s attach partition %s for values from (%s) to (%s)"
                        .formatted(table, name, start, start + width));
            }
        }
    }

    /** Drops those that end by this time. */
    void dropBefore(DataSource database, long time) {
        for (String name : Sql.transact(
                database,
                sql -> sql.list(
                        String.class,
                        "select inhrelid::regclass::text from pg_inherits where inhparent = ?::regclass",
                        table))) {
            if (Long.parseLong(name.substring(name.lastIndexOf('_') + 1)) + width <= time) {
                Sql.transact(database, sql -> {
                    // Whoever comes after the drop waits behind it, so it must not wait long itself.
                    sql.execute("set local lock_timeout = '2s'");
                    return sql.execute("drop table if exists " + name);
                });
            }
        }
    }

    private static boolean exists(Sql sql, String name) {
        return !sql.list(
                        String.class,
                        "select relname::text from pg_class where relname = ?::name and pg_table_is_visible(oid)",
                        name)
                .isEmpty();
    }
}
