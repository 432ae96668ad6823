-- Times are seconds since the epoch. The service makes the partitions as it needs them, and drops them whole.

-- One row for each node and 15-second slot, until no late reading can come. `time` is the slot's minute.
create table usage_sample (
    time bigint not null,
    slot bigint not null,
    project text collate "C" not null,
    pool_id text collate "C" not null,
    node text collate "C" not null,
    totals bytea not null,
    devices bytea not null,
    runs bytea not null,
    primary key (project, time, pool_id, node, slot)
) partition by range (time);

-- One row for each subject and minute, by 15 seconds.
create table usage_detail (
    time bigint not null,
    project text collate "C" not null,
    -- Empty for all of the project's pools.
    pool_id text collate "C" not null,
    -- Empty for all of the pool; otherwise n, u or j, and a node, user or job.
    subject text collate "C" not null,
    block bytea not null,
    primary key (project, pool_id, subject, time)
) partition by range (time);

-- The same for each hour, and for each day.
create table usage_five_minutes (like usage_detail including all) partition by range (time);
create table usage_hourly (like usage_detail including all) partition by range (time);

-- The minutes (tier 0), hours (1) and days (2) that have yet to be rolled up.
create table usage_due (
    project text collate "C" not null,
    tier integer not null,
    time bigint not null,
    due_time bigint not null,
    primary key (project, tier, time)
);
