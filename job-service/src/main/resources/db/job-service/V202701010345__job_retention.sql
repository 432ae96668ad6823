alter table job add log_expired boolean not null default false;
create index on job (end_time) where end_time is not null and not log_expired;

-- A job or an array, from when its first log has expired. The time is the latest end among those of its jobs whose logs have.
create table aged_submission (
    id text collate "C" primary key,
    pool_id text not null,
    is_array boolean not null,
    end_time timestamptz not null
);
create index on aged_submission (is_array, end_time);

-- The highest sequence of a job that has been deleted.
alter table pool add deleted_sequence bigint not null default 0;

-- A task's id is its array's, an underscore and its index.
create function submissions_of(ids text[]) returns text[] language sql immutable
as $$ select array(select split_part(id, '_', 1) from unnest(ids) as id) $$;
create index on job_wait using gin (submissions_of(targets));

-- What is here already was stored to be kept for ever, so its retention counts from now. A new database gets no row.
create table retention_start as select now() as time where exists (select from job);
