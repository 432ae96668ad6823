create table outbox (
    position bigint generated always as identity primary key,
    id text not null,
    topic text not null,
    key text not null,
    type text not null,
    time timestamptz not null,
    trace text not null,
    data bytea not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

create table inbox (
    id text collate "C" primary key,
    receive_time timestamptz not null
);
create index on inbox (receive_time);

-- A row without a reply is a key whose call was refused.
create table idempotency_key (
    id text collate "C" primary key,
    fingerprint text,
    reply bytea,
    create_time timestamptz not null
);
create index on idempotency_key (create_time);
