-- Run by psql at PostgreSQL's first start: a role and a database for each service, and for Keycloak.

\getenv password POOL_DATABASE_PASSWORD
create role tarn_pool_service login password :'password';
create database tarn_pool_service owner tarn_pool_service;
revoke all on database tarn_pool_service from public;

\getenv password NODE_DATABASE_PASSWORD
create role tarn_node_service login password :'password';
create database tarn_node_service owner tarn_node_service;
revoke all on database tarn_node_service from public;

\getenv password JOB_DATABASE_PASSWORD
create role tarn_job_service login password :'password';
create database tarn_job_service owner tarn_job_service;
revoke all on database tarn_job_service from public;

\getenv password EVENT_DATABASE_PASSWORD
create role tarn_event_service login password :'password';
create database tarn_event_service owner tarn_event_service;
revoke all on database tarn_event_service from public;

\getenv password KEYCLOAK_DATABASE_PASSWORD
create role tarn_keycloak login password :'password';
create database tarn_keycloak owner tarn_keycloak;
revoke all on database tarn_keycloak from public;
