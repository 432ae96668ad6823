alter table job add column contained boolean not null default false;
