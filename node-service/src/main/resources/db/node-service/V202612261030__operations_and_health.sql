alter table flavor add operating_systems text[] not null default '{}';

-- Set on a token that lets a reinstalled machine's agent take over that machine.
alter table join_token add machine_id text;

alter table machine
    -- A tarn.agent.v1.Health, and a Host that has only the accelerators that have gone.
    add health bytea not null default '',
    add missing bytea not null default '',
    add lost boolean not null default false,
    add comment text not null default '',
    -- While a spare is held for a replacement: the task's id, the project, and whether its agent has prepared it.
    add held_for text,
    add held_project text not null default '',
    add held_ready boolean not null default false;
create index on machine (held_for) where held_for is not null;

alter table seat add cidr text not null default '';

alter table node
    -- The operation that it is in, the state which that puts it in, if any, and why.
    add operation_id text,
    add activity text not null default 'STATE_UNSPECIFIED',
    add doing text not null default '',
    add paused boolean not null default false,
    add standby boolean not null default false,
    add comment text not null default '',
    add disabled_accelerators text[] not null default '{}',
    -- Since when it has had a fault, and when its latest faults began, in milliseconds of the epoch.
    add fault_time timestamptz,
    add fault_starts bigint[] not null default '{}',
    add flapping boolean not null default false,
    add healing text not null default 'UNTRIED';
update node set fault_time = now() where state = 'ABNORMAL';
create index on node (pool_id) where fault_time is not null or standby or healing <> 'UNTRIED';

alter table run
    add cpu_slots integer[] not null default '{}',
    add accelerator_indexes integer[] not null default '{}';
update run set cpu_slots = array(select generate_series(placed.upto - placed.slots, placed.upto - 1))
from (
    select id, (cpu_millis + 999) / 1000 as slots,
        cast(sum((cpu_millis + 999) / 1000) over (partition by machine_id order by assign_time, id) as integer) as upto
    from run where end_time is null
) placed
where run.id = placed.id;

create table pool_policy (
    pool_id text primary key,
    healing boolean not null,
    standby_nodes integer not null,
    breaker_tripped boolean not null,
    driver_version text not null
);

create table operation (
    id text primary key,
    -- Orders a pool's operations.
    number bigint not null,
    pool_id text not null,
    type text not null,
    state text not null,
    -- What was asked, and by whom: a tarn.v1.Operation.
    asked bytea not null,
    size integer not null,
    max_count integer not null,
    finished integer not null,
    succeeded integer not null,
    -- It begins nothing more.
    halted boolean not null,
    failure_cause text not null,
    cancel_cause text not null,
    trace text not null,
    end_time timestamptz,
    unique (pool_id, number)
);
create index on operation (pool_id) where state = 'RUNNING';

-- One node's part in an operation.
create table task (
    id text primary key,
    operation_id text not null references operation on delete cascade,
    turn integer not null,
    node_id text not null,
    node text collate "C" not null,
    state text not null,
    step text not null,
    step_time timestamptz not null,
    end_time timestamptz,
    failure_cause text not null,
    -- What this node is to end up with, or which of its accelerators is meant.
    operating_system text not null,
    driver_version text not null,
    accelerator text not null,
    new_node text not null,
    unique (operation_id, turn)
);
create unique index one_operation_a_node on task (node_id) where state = 'RUNNING';

create table task_output (
    task_id text primary key references task on delete cascade,
    output text not null
);

-- The one thing that is being done to a machine. It is seen through even if its task is cancelled.
create table provisioning (
    machine_id text primary key references machine,
    id text not null unique,
    task_id text not null,
    operation_id text not null,
    action text not null,
    operating_system text not null,
    driver_version text not null,
    by_program boolean not null,
    boot_id text not null,
    start_time timestamptz not null,
    -- The id of the folder in which a replica last started its program, and when.
    runner text,
    claim_time timestamptz,
    answer_time timestamptz,
    failure text not null
);
