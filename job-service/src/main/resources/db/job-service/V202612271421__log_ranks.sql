alter table log_chunk
    add rank integer not null default 0,
    drop constraint log_chunk_pkey,
    add primary key (job_id, rank, run, start);
