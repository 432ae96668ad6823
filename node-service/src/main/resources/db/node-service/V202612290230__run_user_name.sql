-- For readings. It is empty for the runs that are already there.
alter table run add column user_name text not null default '';
