-- Locking a pool's row makes a transaction the pool's one scheduling writer.
create table pool (
    id text primary key,
    -- Random marks of the last two transactions that did.
    writer text not null,
    previous_writer text,
    -- The last of them left placing or cancelling for another to go on with.
    behind boolean not null default false,
    -- The latest PoolChanged event; null while only its nodes have been heard of.
    description bytea
) with (fillfactor = 20);

-- A copy of node-service's nodes.
create table node (
    id text primary key,
    pool_id text not null,
    -- The latest NodeChanged event.
    description bytea not null
);
create index on node (pool_id);

create table job (
    id text collate "C" primary key,
    pool_id text not null,
    sequence bigint not null,
    user_id text not null,
    user_name text not null,
    trace text not null,
    create_time timestamptz not null,
    -- What the scheduler needs of its request.
    request_bytes integer not null,
    upload_key text,
    priority integer not null,
    cpu_millis integer not null,
    memory_bytes bigint not null,
    accelerator_millis integer not null,
    exclusive boolean not null,
    asked_nodes text[] not null,
    trusted boolean not null,
    workdir text not null,

    state text not null,
    runs integer not null,
    requeues integer not null,
    message text not null,
    -- The agent's words, which may quote the command.
    private_message text not null,
    -- Of the latest run.
    node_id text,
    node_name text,
    accelerator_indexes integer[] not null,
    exit_code integer,
    log_bytes bigint not null,
    start_time timestamptz,
    end_time timestamptz,
    unique (pool_id, sequence)
);
create index on job (pool_id, state, priority desc, sequence) where end_time is null;

-- The SubmitJobRequest, which can be large, apart from the rows that the scheduler reads and rewrites.
create table job_request (
    job_id text collate "C" primary key,
    request bytea not null
);

create table log_chunk (
    job_id text collate "C" not null,
    run integer not null,
    start bigint not null,
    data bytea not null,
    primary key (job_id, run, start)
);

create table upload (
    id text primary key,
    key text not null unique,
    project text not null,
    user_id text not null,
    complete boolean not null,
    expire_time timestamptz not null
);

create table upload_piece (
    upload_id text not null references upload on delete cascade,
    number integer not null,
    data bytea not null,
    primary key (upload_id, number)
);
-- The pieces are compressed already.
alter table upload_piece alter data set storage external;
