-- A pool's default queue has a row only once its settings have been changed.
create table queue (
    id text primary key,
    pool_id text not null,
    name text collate "C" not null,
    -- A tarn.v1.QueueSettings.
    settings bytea not null,
    unique (pool_id, name)
);

create table reservation (
    id text primary key,
    pool_id text not null,
    name text collate "C" not null,
    nodes text[] not null,
    users text[] not null,
    start_time timestamptz not null,
    end_time timestamptz not null,
    force boolean not null,
    comment text not null,
    creator text not null,
    unique (pool_id, name)
);
