-- The last transaction that changed a machine's node, size or runs. From it each replica keeps its outlines of nodes current.
create table machine_change (
    machine_id text primary key,
    transaction_id bigint not null
);
create index on machine_change (transaction_id);
insert into machine_change select machine_id, 0 from node;

create function note_machine_change() returns trigger language plpgsql as $$
declare
    changed text;
begin
    if tg_table_name = 'machine' then
        changed := new.id;
    elsif tg_op = 'DELETE' then
        changed := old.machine_id;
    else
        changed := new.machine_id;
    end if;
    insert into machine_change values (changed, pg_current_xact_id()::text::bigint)
    on conflict (machine_id) do update set transaction_id = excluded.transaction_id
    where machine_change.transaction_id <> excluded.transaction_id;
    return null;
end $$;

create trigger note_change after insert or update or delete on node
    for each row execute function note_machine_change();
create trigger note_change after update of host on machine
    for each row when (new.host <> old.host) execute function note_machine_change();
create trigger note_start after insert on run
    for each row execute function note_machine_change();
create trigger note_end after update of end_time on run
    for each row when (new.end_time is distinct from old.end_time) execute function note_machine_change();
