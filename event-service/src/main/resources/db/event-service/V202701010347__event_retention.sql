-- The events up to this cursor have been deleted, and no others.
alter table history add expired_cursor bigint not null default 0;

-- What is here already was stored to be kept for ever, so its retention counts from now. A new database gets no row.
create table retention_start as select now() as time where exists (select from pool_event);
