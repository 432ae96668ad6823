create table known_pool (
    id text primary key,
    project text not null,
    name text not null,
    version bigint not null,
    deleted boolean not null,
    create_time timestamptz not null
);
create index on known_pool (project, name);
