-- Each restore from a backup that this service has been told of.
create table restore (
    time timestamptz primary key,
    -- No sequence number or cursor that was given out before it is this high.
    first_number bigint not null,
    apply_time timestamptz not null
);
