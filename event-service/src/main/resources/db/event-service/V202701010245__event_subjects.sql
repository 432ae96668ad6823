-- Field 6 of a stored Event. The fields before it are a number, or have a length; either is a varint after a one-byte tag.
create function subject_of(body bytea) returns text language plpgsql immutable as $$
declare
    place integer := 0;
    tag integer;
    part integer;
    number integer;
    shift integer;
begin
    while place < length(body) loop
        tag := get_byte(body, place);
        number := 0;
        shift := 0;
        loop
            place := place + 1;
            part := get_byte(body, place);
            number := number | ((part & 127) << shift);
            shift := shift + 7;
            exit when part < 128;
        end loop;
        place := place + 1;
        if tag >> 3 = 6 then
            return convert_from(substring(body from place + 1 for number), 'UTF8');
        elsif tag & 7 = 2 then
            place := place + number;
        end if;
    end loop;
    return '';
end
$$;

alter table pool_event add subject text not null default '';
-- One rewrite, where an update would leave a dead copy of every row.
alter table pool_event alter subject type text using subject_of(body);
drop function subject_of;

create index on pool_event (pool_id, subject, cursor);
