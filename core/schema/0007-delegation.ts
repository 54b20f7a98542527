export const delegation = `
alter table tickets
  drop constraint tickets_status_check,
  add check (status in ('todo', 'in_progress', 'blocked', 'verifying', 'in_review', 'done', 'cancelled')),
  add needs_review boolean not null default false,
  add reviewed boolean not null default false,
  add verifier jsonb,
  add verified boolean not null default false,
  add finished_before boolean not null default false,
  add due_since timestamptz,
  add due_depth integer not null default 0,
  add attempts integer not null default 0,
  add constraint done_only_when_checked
    check (status <> 'done' or ((verified or verifier is null) and (reviewed or not needs_review)));
create unique index one_ticket_in_flight on tickets (assignee_id) where status = 'in_progress';
create index on tickets (assignee_id, id) where status in ('todo', 'in_progress');
create index on runs (ticket_id, started_at) where ticket_id is not null;
create index on agents (reports_to) where reports_to is not null;

create table verifications (
  id uuid primary key,
  company_id uuid not null,
  ticket_id uuid not null,
  verifier jsonb not null,
  status text not null default 'waiting' check (status in ('waiting', 'running', 'passed', 'failed', 'voided')),
  summary text not null default '',
  output text not null default '',
  depth integer not null,
  claims integer not null default 0,
  lease_until timestamptz,
  created_at timestamptz not null default now(),
  finished_at timestamptz,
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);
create unique index one_verification_per_ticket on verifications (ticket_id) where finished_at is null;
create index on verifications (ticket_id, id);

-- A row for each run that had a result, or that spent without one.
create table run_results (
  run_id uuid primary key references runs on delete cascade,
  agent_id uuid not null references agents,
  productive boolean not null,
  in_streak boolean not null default false,
  created_at timestamptz not null default now()
);
create index on run_results (agent_id, created_at);
create index on run_results (agent_id) where in_streak;

-- A null side is the board. When Vigil answers for an agent, the agent is the sender and Vigil the author.
create table messages (
  id uuid primary key,
  company_id uuid not null references companies,
  author jsonb not null,
  from_id uuid,
  to_id uuid,
  run_id uuid references runs on delete set null,
  body text not null,
  created_at timestamptz not null default now(),
  check (from_id is distinct from to_id),
  foreign key (company_id, from_id) references agents (company_id, id),
  foreign key (company_id, to_id) references agents (company_id, id)
);
create index on messages (company_id, id);
create index on messages (from_id, id);
create index on messages (to_id, id);
`;
