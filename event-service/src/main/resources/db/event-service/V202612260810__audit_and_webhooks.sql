create table audit_record (
    -- Empty for the platform's trail.
    project text collate "C" not null,
    time timestamptz not null,
    -- Breaks ties.
    position bigint generated always as identity,
    user_name text not null,
    method text not null,
    pool text not null,
    outcome text not null,
    -- An accepted job or upload. These outnumber all others.
    submission boolean not null,
    -- The AuditRecord.
    body bytea not null,
    primary key (project, time, position)
);
create index on audit_record (project, time, position) where not submission;
create index on audit_record (time);

create table webhook_host (
    host text collate "C" primary key,
    allow_http boolean not null
);

create table webhook (
    id text primary key,
    project text not null,
    name text collate "C" not null,
    url text not null,
    -- The types of payload that it gets.
    types text[] not null,
    secret text not null,
    disabled boolean not null,
    -- Nothing is sent to it before then: an attempt is under way, or its receiver is overloaded.
    busy_until timestamptz not null,
    -- The Webhook as it was created, without its secret.
    body bytea not null,
    unique (project, name)
) with (fillfactor = 50);

create table webhook_delivery (
    id text primary key,
    position bigint generated always as identity,
    webhook_id text not null references webhook on delete cascade,
    type text not null,
    payload text not null,
    state text not null,
    attempts integer not null default 0,
    response_status integer,
    problem text not null default '',
    create_time timestamptz not null,
    last_attempt_time timestamptz,
    -- Set exactly while it is PENDING.
    next_attempt_time timestamptz
);
create index on webhook_delivery (webhook_id, position);
create index on webhook_delivery (webhook_id, next_attempt_time, position) where next_attempt_time is not null;
create index on webhook_delivery (create_time);
