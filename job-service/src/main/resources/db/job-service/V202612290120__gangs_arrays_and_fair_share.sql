-- A job's latest run is now on one node for each rank. Every rank has as many accelerators, which are listed rank after rank.
alter table job rename node_id to node_ids;
alter table job rename node_name to node_names;
alter table job
    alter node_ids type text[] using array_remove(array[node_ids], null),
    alter node_ids set not null,
    alter node_names type text[] using array_remove(array[node_names], null),
    alter node_names set not null,
    alter accelerator_indexes type integer[] using case when node_ids is null then '{}' else accelerator_indexes end,
    alter log_bytes type bigint[] using array[log_bytes],
    add accelerator_uuids text[] not null default '{}',
    add accelerator_models text[] not null default '{}',
    -- Those whose runs have not ended.
    add live_ranks integer[] not null default '{}',
    add port integer not null default 0,
    add place_time timestamptz,
    -- What becomes of the job when the last of them has.
    add fate text not null default 'OPEN',

    add queue text not null default 'default',
    add models text[] not null default '{}',
    add node_count integer not null default 1,
    add time_limit_millis bigint,
    add held boolean not null default false,
    add retries integer not null default 0,
    add retries_used integer not null default 0,
    add max_requeues integer not null default 3,
    -- An array has no row of its own. Its tasks share the job_request that has its id.
    add array_id text collate "C",
    add array_index integer not null default 0,
    add max_running integer not null default 0;
create index on job (array_id, sequence) where array_id is not null;

update job set
    accelerator_uuids = array_fill(''::text, array[cardinality(accelerator_indexes)]),
    accelerator_models = array_fill(''::text, array[cardinality(accelerator_indexes)])
where accelerator_indexes <> '{}';

update job set
    live_ranks = '{0}',
    place_time = coalesce(start_time, now()),
    fate = case state when 'STOPPING' then 'CANCELLED' else 'OPEN' end
where state in ('STARTING', 'RUNNING', 'STOPPING');

-- The scheduler now needs the time limits, which were only in the requests: field 9, a Duration.
create function pg_temp.varint(message bytea, inout pos integer, out value numeric) language plpgsql as $$
declare
    weight numeric := 1;
begin
    value := 0;
    loop
        value := value + (get_byte(message, pos) & 127) * weight;
        weight := weight * 128;
        pos := pos + 1;
        exit when get_byte(message, pos - 1) < 128;
    end loop;
end $$;

create function pg_temp.field(stored bytea, wanted integer, out number numeric, out bytes bytea) language plpgsql as $$
declare
    -- A copy, so that a large request is not unpacked again for every byte.
    message bytea := stored || ''::bytea;
    pos integer := 0;
    tag bigint;
    value numeric;
begin
    while pos < length(message) loop
        select * into pos, tag from pg_temp.varint(message, pos);
        if tag & 7 in (0, 2) then
            select * into pos, value from pg_temp.varint(message, pos);
        end if;
        if tag = wanted * 8 then
            number := value;
        elsif tag = wanted * 8 + 2 then
            bytes := substr(message, pos + 1, value::integer);
        end if;
        pos := pos + (case tag & 7 when 1 then 8 when 2 then value::integer when 5 then 4 else 0 end);
    end loop;
end $$;

update job set time_limit_millis = coalesce((pg_temp.field(duration.bytes, 1)).number, 0) * 1000
    + ceil(coalesce((pg_temp.field(duration.bytes, 2)).number, 0) / 1000000)
from job_request, pg_temp.field(request, 9) as duration
where job_id = id and end_time is null and duration.bytes is not null;

drop function pg_temp.field, pg_temp.varint;

-- When a cycle is due even if nothing happens.
alter table pool add wake_time timestamptz;

-- A job or array that waits for others. Some of them may have ended.
create table job_wait (
    id text collate "C" primary key,
    pool_id text not null,
    targets text[] not null,
    -- For each target, a JobDependency.After.
    conditions text[] not null
);
create index on job_wait (pool_id);

-- The blocked jobs for which nodes are kept.
create table turn (
    job_id text collate "C" primary key,
    pool_id text not null,
    place integer not null,
    node_ids text[] not null,
    since timestamptz not null
);
create index on turn (pool_id);

-- What a user's ended runs in a queue have used, in seconds times amounts, decayed to decay_time.
create table account_usage (
    id text primary key,
    pool_id text not null,
    queue text not null,
    user_name text not null,
    cpu double precision not null,
    memory double precision not null,
    accelerators double precision not null,
    decay_time timestamptz not null
);
create index on account_usage (pool_id);
