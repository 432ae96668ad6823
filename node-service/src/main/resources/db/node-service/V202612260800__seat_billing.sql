alter table seat
    add expire_time timestamptz,
    add frozen boolean not null default false,
    add locked boolean not null default false,
    -- The verb by which it is closing.
    add verb text not null default 'REMOVAL_VERB_UNSPECIFIED';
