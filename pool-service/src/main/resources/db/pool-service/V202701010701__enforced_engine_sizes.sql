alter table seat add column engine_size_enforced boolean not null default false;
alter table pool add column enforcing_flavors text[] not null default '{}';
