alter table machine
    add column credential_time timestamptz not null default now(),
    add column rotation_asked boolean not null default false,
    add column revoked boolean not null default false;
update machine set credential_time = create_time;
