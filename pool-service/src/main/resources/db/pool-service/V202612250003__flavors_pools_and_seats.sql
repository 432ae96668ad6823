create table flavor (
    name text collate "C" primary key,
    size bytea not null,
    simulated boolean not null,
    hourly_price numeric,
    monthly_price numeric
);

create table pool (
    id text primary key,
    project text not null,
    name text collate "C" not null,
    state text not null,
    placement text not null,
    billing_mode text not null,
    tags jsonb not null,
    version bigint not null,
    create_time timestamptz not null,
    -- What its seats add up to, so that reading a pool does not read them.
    open_seats jsonb not null,
    waiting_seats integer not null,
    available_nodes integer not null,
    abnormal_nodes integer not null,
    creating_nodes integer not null,
    deleting_nodes integer not null
);
create unique index on pool (project, name) where state <> 'DELETED';

create table seat (
    id text primary key,
    pool_id text not null references pool,
    number integer not null,
    flavor text collate "C" not null references flavor,
    billing_mode text not null,
    state text not null,
    forced boolean not null,
    node text,
    node_state text,
    open_time timestamptz not null,
    close_time timestamptz
);
create unique index on seat (pool_id, number) where state <> 'CLOSED';
