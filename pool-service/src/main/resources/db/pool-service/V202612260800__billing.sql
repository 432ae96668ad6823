-- What a seat of the flavor costs an hour from a moment on. Rows are only added, so usage can be priced again.
create table hourly_price (
    flavor text collate "C" not null references flavor,
    since timestamptz not null,
    price numeric not null,
    primary key (flavor, since)
);
insert into hourly_price select name, date_trunc('second', now()), hourly_price from flavor where hourly_price is not null;

alter table pool
    add frozen_nodes integer not null default 0,
    -- The term of its open prepaid seats, if it has any.
    add term_start timestamptz,
    -- Its first period and each renewal: the end, in seconds since the epoch, and the months bought.
    add period_ends bigint[] not null default '{}',
    add period_months integer[] not null default '{}',
    add last_months integer not null default 0,
    add last_order text not null default '',
    add auto_renew boolean not null default false,
    -- The last of the term's milestones that has been acted on.
    add milestone text not null default 'BEGUN',
    -- When a term next needs looking at.
    add due_time timestamptz;
create index on pool (due_time) where due_time is not null;

alter table seat
    add locked boolean not null default false,
    add frozen boolean not null default false,
    add term_end timestamptz,
    -- The verb by which it is closing.
    add verb text,
    -- It is closing, and its jobs are waited for.
    add draining boolean not null default false,
    -- When its node began to leave.
    add leaving_time timestamptz;
update seat set verb = 'DELETE' where state in ('CLOSING', 'CLOSED');

-- The time for which a seat is paid by use.
create table meter (
    seat_id text primary key,
    project text not null,
    pool_id text not null references pool,
    flavor text collate "C" not null,
    start_time timestamptz not null,
    end_time timestamptz,
    -- The ledger is right up to here. A late fact moves it back.
    settled_until timestamptz not null,
    due_time timestamptz
);
create index on meter (due_time) where due_time is not null;
create index on meter (project, due_time) where due_time is not null;

-- From this time on the seat did, or did not, have a working node.
create table meter_mark (
    seat_id text not null,
    time timestamptz not null,
    working boolean not null,
    primary key (seat_id, time)
);

insert into meter
select seat.id, project, pool_id, flavor, date_trunc('second', now()), null, date_trunc('second', now()), now()
from seat join pool on pool.id = pool_id where seat.state <> 'CLOSED';
insert into meter_mark select id, date_trunc('second', now()), true from seat where state <> 'CLOSED' and node_state = 'AVAILABLE';

create table account (
    project text primary key,
    last_sequence bigint not null,
    -- The earliest month that is not closed, as 2027-01.
    open_month text collate "C" not null,
    budget numeric,
    threshold_percents integer[] not null,
    refuse_over_limit boolean not null
);

create table account_month (
    project text not null,
    month text collate "C" not null,
    total numeric not null,
    charges bigint not null,
    -- The highest threshold of the present budget that has been warned of.
    warned_percent integer not null,
    primary key (project, month)
);

create table quota (
    project text not null,
    flavor text collate "C" not null references flavor,
    seats integer not null,
    primary key (project, flavor)
);

create table charge (
    id text collate "C" primary key,
    project text not null,
    sequence bigint not null,
    pool text not null,
    pool_id text not null,
    seat_id text not null,
    flavor text not null,
    kind text not null,
    amount numeric not null,
    currency text not null,
    period_start timestamptz not null,
    period_end timestamptz not null,
    month text collate "C" not null,
    seconds integer not null,
    -- Empty where there is none.
    order_id text not null,
    corrects text not null,
    revision integer not null,
    tags jsonb not null,
    create_time timestamptz not null,
    unique (project, sequence)
);
create index on charge (project, month, sequence);
create index on charge (seat_id, period_start);

-- Also where orders are kept: each is its ORDER_PLACED event.
create table billing_event (
    id text collate "C" primary key,
    project text not null,
    sequence bigint not null,
    -- Of an order's event only.
    order_id text unique,
    order_pool text,
    -- The BillingEvent.
    data bytea not null,
    unique (project, sequence)
);
create index on billing_event (project, sequence) where order_id is not null;

create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception 'Table % is append-only', tg_table_name;
end $$;
create trigger append_only before update or delete or truncate on charge execute function refuse_change();
create trigger append_only before update or delete or truncate on billing_event execute function refuse_change();
