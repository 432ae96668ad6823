alter table flavor add column operating_systems text[] not null default '{}';

alter table pool add column maintenance_nodes integer not null default 0;

-- Who asked for it to close. Empty for a release at the end of retention.
alter table seat add column closed_by text not null default '';
