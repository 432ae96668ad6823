alter table job
    -- Of the latest restore that found the job unfinished; empty if none has.
    add restore_mark text not null default '',
    -- What that was when its latest run began.
    add run_mark text not null default '';
