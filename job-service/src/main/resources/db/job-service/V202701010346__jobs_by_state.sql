-- A listing by state reads only its page.
create index on job (pool_id, state, sequence);
