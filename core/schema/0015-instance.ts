export const instance = `
create table processes (
  id text primary key,
  kind text not null check (kind in ('server', 'worker')),
  host text not null,
  pid integer not null,
  roles text[] not null,
  version text not null,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null default now()
);

-- Which secret key the database is used with.
create table instance_key (only_row boolean primary key default true check (only_row), id text not null);

create table restores (id uuid primary key, gap jsonb not null, settled boolean not null default false);
alter table api_tokens add confirmed boolean not null default true;

-- The last run that each kind of pruning has looked at.
create table retention_marks (name text primary key, through uuid not null);
create index on runs (agent_id, ((started_at at time zone 'utc')::date)) where status in ('failed', 'timed_out', 'lost');
create index on audit_entries (cause) where cause like 'run:%';
create index on messages (run_id) where run_id is not null;
`;
