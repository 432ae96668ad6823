-- Cursors come from this row, locked in the writing transaction: a sequence would skip, and commit out of order.
create table history (
    pool_id text primary key,
    last_cursor bigint not null,
    -- The pool is gone.
    ended boolean not null
) with (fillfactor = 20);

create table pool_event (
    pool_id text not null,
    cursor bigint not null,
    cause text not null,
    type text not null,
    time timestamptz not null,
    -- The Event, without its cursor.
    body bytea not null,
    primary key (pool_id, cursor)
);
-- Jobs' events outnumber all others.
create index on pool_event (pool_id, cause, cursor) where cause <> 'JobStatusChange';
