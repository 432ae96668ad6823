create table secret (
    -- The project, "/" and the name.
    id text primary key,
    project text not null,
    name text not null,
    sealed bytea not null,
    user_name text not null,
    update_time timestamptz not null
);
create index on secret (project, name);

alter table run
    add column stop_message text,
    add column idle_seconds bigint not null default 0,
    add column idle_deadline timestamptz,
    add column idle_seen_time timestamptz;
create index on run (id) where idle_seconds > 0 and end_time is null;
