alter table run add rank integer not null default 0;
