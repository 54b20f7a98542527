export const company = `
create table people (
  id uuid primary key,
  name text not null,
  email text not null unique,
  email_verified boolean not null default false,
  image text,
  operator boolean not null default false,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);

create table auth_sessions (
  id uuid primary key,
  user_id uuid not null references people,
  token text not null unique,
  expires_at timestamptz not null,
  ip_address text,
  user_agent text,
  created_at timestamptz not null,
  updated_at timestamptz not null
);
create index on auth_sessions (user_id);

create table auth_accounts (
  id uuid primary key,
  user_id uuid not null references people,
  account_id text not null,
  provider_id text not null,
  access_token text,
  refresh_token text,
  id_token text,
  access_token_expires_at timestamptz,
  refresh_token_expires_at timestamptz,
  scope text,
  password text,
  created_at timestamptz not null,
  updated_at timestamptz not null
);
create index on auth_accounts (user_id);

create table auth_verifications (
  id uuid primary key,
  identifier text not null,
  value text not null,
  expires_at timestamptz not null,
  created_at timestamptz not null,
  updated_at timestamptz not null
);
create index on auth_verifications (identifier);

create table sign_in_links (
  token_hash text primary key,
  person_id uuid not null references people,
  expires_at timestamptz not null
);

create table api_tokens (
  id uuid primary key,
  person_id uuid not null references people,
  name text not null,
  token_hash text not null unique,
  created_at timestamptz not null default now()
);

create table companies (
  id uuid primary key,
  name text not null,
  mission text not null,
  strategy text not null,
  monthly_budget bigint check (monthly_budget >= 0),
  created_at timestamptz not null default now()
);

create table members (
  company_id uuid not null references companies,
  person_id uuid not null references people,
  level text not null check (level in ('owner', 'trader', 'quant', 'viewer')),
  primary key (company_id, person_id)
);
create index on members (person_id);

-- References inside a company include its id, so the database refuses one that crosses companies.
create table goals (
  id uuid primary key,
  company_id uuid not null references companies,
  parent_id uuid,
  title text not null,
  description text not null,
  target jsonb,
  status text not null default 'active' check (status in ('active', 'achieved', 'dropped')),
  created_at timestamptz not null default now(),
  unique (company_id, id),
  foreign key (company_id, parent_id) references goals (company_id, id)
);

create table agents (
  id uuid primary key,
  company_id uuid not null references companies,
  name text not null,
  role text not null,
  title text not null,
  job_description text not null,
  reports_to uuid,
  goal_id uuid,
  runtime jsonb not null,
  heartbeats jsonb not null,
  timeout_seconds integer not null,
  monthly_budget bigint check (monthly_budget >= 0),
  monthly_tokens bigint check (monthly_tokens >= 0),
  status text not null default 'active' check (status in ('active', 'paused', 'fired')),
  paused_for text check (paused_for in ('person', 'budget', 'unproductive', 'restore')),
  standing text not null default 'staff' check (standing in ('staff', 'trial', 'shadow')),
  sponsor_id uuid,
  succeeds_id uuid,
  created_at timestamptz not null default now(),
  unique (company_id, id),
  foreign key (company_id, reports_to) references agents (company_id, id),
  foreign key (company_id, sponsor_id) references agents (company_id, id),
  foreign key (company_id, succeeds_id) references agents (company_id, id),
  foreign key (company_id, goal_id) references goals (company_id, id)
);

create table runs (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  status text not null default 'running'
    check (status in ('running', 'succeeded', 'failed', 'timed_out', 'cancelled', 'lost')),
  ticket_id uuid,
  wakes jsonb not null,
  depth integer not null,
  token_hash text,
  worker_id text not null,
  summary text,
  started_at timestamptz not null default now(),
  lease_until timestamptz not null,
  deadline_at timestamptz not null,
  finished_at timestamptz,
  foreign key (company_id, agent_id) references agents (company_id, id)
);
create unique index one_run_per_agent on runs (agent_id) where status = 'running';
create index on runs (token_hash) where status = 'running';
create index on runs (company_id, id);
create index on runs (agent_id, id);

create table run_log_lines (
  run_id uuid not null references runs,
  line integer not null,
  at timestamptz not null,
  stream text not null check (stream in ('out', 'err')),
  text text not null,
  primary key (run_id, line)
);

-- A row waits here until a run claims it, and then lives on in that run.
create table wakes (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  reason text not null,
  cause text,
  depth integer not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, agent_id) references agents (company_id, id)
);
create index on wakes (agent_id);

create table tickets (
  id uuid primary key,
  company_id uuid not null references companies,
  parent_id uuid,
  goal_id uuid,
  title text not null,
  body text not null,
  status text not null default 'todo' check (status in ('todo', 'in_progress', 'blocked', 'done', 'cancelled')),
  assignee_id uuid,
  checkout_run_id uuid references runs,
  created_by jsonb not null,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now(),
  unique (company_id, id),
  foreign key (company_id, parent_id) references tickets (company_id, id),
  foreign key (company_id, goal_id) references goals (company_id, id),
  foreign key (company_id, assignee_id) references agents (company_id, id)
);
create index on tickets (assignee_id, id) where assignee_id is not null;
create index on tickets (parent_id, id) where parent_id is not null;
create index on tickets (checkout_run_id) where checkout_run_id is not null;

create table comments (
  id uuid primary key,
  company_id uuid not null,
  ticket_id uuid not null,
  body text not null,
  author jsonb not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);
create index on comments (ticket_id, id);

create table costs (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  run_id uuid references runs,
  amount bigint not null check (amount >= 0),
  description text not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, agent_id) references agents (company_id, id)
);
create index on costs (company_id, id);
create index on costs (company_id, created_at) include (amount);
create index on costs (agent_id, created_at) include (amount);

create table approvals (
  id uuid primary key,
  company_id uuid not null references companies,
  kind text not null,
  subject_id uuid not null,
  summary text not null,
  terms jsonb not null,
  status text not null default 'pending'
    check (status in ('pending', 'approved', 'rejected', 'expired', 'voided')),
  requested_by jsonb not null,
  decided_by jsonb,
  reason text,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null,
  decided_at timestamptz,
  constraint only_a_person_decides
    check (status not in ('approved', 'rejected') or coalesce(decided_by ->> 'kind', '') = 'person')
);
create unique index one_request_per_subject on approvals (kind, subject_id) where status = 'pending';
create index on approvals (company_id, id);

create table idempotent_replies (
  chain_id uuid not null,
  action text not null,
  client_id text not null,
  input_hash text not null,
  reply jsonb,
  created_at timestamptz not null default now(),
  primary key (chain_id, action, client_id)
);
`;
