-- The idle report's runs that may have asked for no accelerator.
create index on run_use (pool_id, end_time) where exclusive and node_accelerators > 0;
