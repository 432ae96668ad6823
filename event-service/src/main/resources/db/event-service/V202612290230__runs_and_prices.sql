-- A run's three events come by two topics, in any order, and each fills in its own columns.
create table run_use (
    id text primary key,
    pool_id text not null,
    job_id text not null,
    first_heard timestamptz not null,

    -- From RunAssigned. Null until that comes, and for good if the run was assigned before this table was made.
    assign_time timestamptz,
    array_id text,
    project text,
    user_id text,
    user_name text,
    job_name text,
    number int,
    rank int,
    cpu_millis int,
    memory_bytes bigint,
    accelerator_millis int,
    exclusive boolean,
    node text,
    flavor text,
    node_cpu_millis int,
    node_memory_bytes bigint,
    node_accelerators int,

    start_time timestamptz,

    end_time timestamptz,
    succeeded boolean,
    -- The RunUsage, empty if nothing was measured. The columns after it repeat what queries sort and sum by.
    used bytea,
    cpu_peak float8,
    memory_peak float8,
    accelerator_peak float8,
    -- Summed over its accelerators.
    measured_seconds float8,
    idle_seconds float8
) with (fillfactor = 80);
create index on run_use (job_id);
create index on run_use (array_id, assign_time) where array_id <> '';
create index on run_use (project, user_id, job_name, assign_time) where job_name <> '';
create index on run_use (pool_id, end_time) where accelerator_millis > 0;
create index on run_use (end_time);

create table flavor_price (
    flavor text primary key,
    -- Of a whole node. A flavor with no price has no row.
    hourly float8 not null,
    currency text not null
);
