-- The events up to this cursor have been deleted, and no others.
alter table history add expired_cursor bigint not null default 0;
