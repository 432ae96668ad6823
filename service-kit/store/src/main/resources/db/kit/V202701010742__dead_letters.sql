create table dead_letter (
    id text collate "C" primary key,
    position bigint generated always as identity,
    -- A digest of its topic and key, within which records are in order.
    stream text collate "C" not null,
    record_offset bigint not null,
    -- The DeadLetter as it was set aside, without its data.
    body bytea not null,
    data bytea not null,
    state text not null default 'WAITING',
    overtaken boolean not null default false,
    resolve_time timestamptz
);
create index on dead_letter (stream) where state = 'WAITING' and not overtaken;
create index on dead_letter (resolve_time);
