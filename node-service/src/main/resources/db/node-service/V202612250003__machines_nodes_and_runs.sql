create table join_token (
    digest text primary key,
    approves boolean not null,
    flavor text not null,
    expire_time timestamptz not null
);

-- A copy of pool-service's, and flavors that it has yet to hear of.
create table flavor (
    name text primary key,
    size bytea not null,
    simulated boolean not null
);

create table machine (
    id text primary key,
    name text collate "C" not null unique,
    credential_digest text not null unique,
    state text not null,
    flavor text not null,
    host bytea not null,
    -- The agent's open session, and which start of the agent opened it.
    session text,
    instance text,
    stale boolean not null,
    create_time timestamptz not null,
    last_seen_time timestamptz not null
);
create index on machine (flavor) where state = 'SPARE';
create index on machine (session);

-- A copy of pool-service's seats that have not been emptied.
create table seat (
    id text primary key,
    pool_id text not null,
    project text not null,
    pool text not null,
    flavor text not null,
    billing_mode text not null,
    closing boolean not null,
    filled boolean not null,
    open_time timestamptz not null
);
create index on seat (flavor, open_time) where not filled;

create table node (
    id text primary key,
    seat_id text not null unique references seat,
    machine_id text not null unique references machine,
    pool_id text not null,
    name text collate "C" not null,
    state text not null,
    prepared boolean not null,
    create_time timestamptz not null,
    unique (pool_id, name)
);

create table run (
    id text collate "C" primary key,
    job_id text collate "C" not null,
    number integer not null,
    pool_id text not null,
    node_id text not null,
    machine_id text not null,
    user_id text not null,
    -- Dropped once the run has started, as it holds the job's environment.
    spec bytea,
    cpu_millis integer not null,
    memory_bytes bigint not null,
    accelerator_millis integer not null,
    exclusive boolean not null,
    trace text not null,
    started boolean not null,
    stop_cause text,
    assign_time timestamptz not null,
    end_time timestamptz
);
create index on run (job_id);
create index on run (machine_id) where end_time is null;

-- Since when the gateway has been heard without a gap. One row.
create table gateway_contact (
    id integer primary key,
    since_time timestamptz not null,
    last_time timestamptz not null
);
insert into gateway_contact values (1, 'epoch', 'epoch');
