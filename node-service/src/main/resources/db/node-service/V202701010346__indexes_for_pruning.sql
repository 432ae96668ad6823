create index on run (end_time) where end_time is not null;
create index on operation (end_time) where end_time is not null;
