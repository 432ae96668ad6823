create table network (
    project text not null,
    name text collate "C" not null,
    cidr text not null,
    create_time timestamptz not null,
    primary key (project, name)
);

alter table pool
    -- Empty where it has none. A network neither changes nor goes while it has a pool, so the copy of its CIDR holds.
    add column network text collate "C" not null default '',
    add column cidr text not null default '',
    add column job_types text[] not null default '{TRAINING,INFERENCE,NOTEBOOK}',
    -- In GiB, by flavor, where one has been set.
    add column engine_sizes jsonb not null default '{}';
