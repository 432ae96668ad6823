create index on charge (project, order_id, sequence);
