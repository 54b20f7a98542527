export const meter = `
alter table companies add monthly_tokens bigint check (monthly_tokens >= 0);

create table providers (
  id uuid primary key,
  company_id uuid not null references companies,
  name text not null,
  kind text not null check (kind in ('anthropic', 'openai', 'openai-compatible')),
  url text not null,
  own_network boolean not null,
  has_key boolean not null,
  created_at timestamptz not null default now(),
  unique (company_id, name)
);

-- In millionths of a dollar for a million tokens.
create table price_overrides (
  company_id uuid not null,
  provider text not null,
  model text not null,
  input bigint not null check (input >= 0),
  output bigint not null check (output >= 0),
  cache_read bigint not null check (cache_read >= 0),
  cache_write bigint not null check (cache_write >= 0),
  primary key (company_id, provider, model),
  foreign key (company_id, provider) references providers (company_id, name) on delete cascade
);

alter table costs
  add sponsor_id uuid,
  add provider text,
  add model text,
  add tokens bigint not null default 0 check (tokens >= 0),
  add usage jsonb,
  add estimated boolean not null default false,
  add foreign key (company_id, sponsor_id) references agents (company_id, id);
drop index costs_company_id_created_at_amount_idx, costs_agent_id_created_at_amount_idx;
create index on costs (company_id, created_at) include (amount, tokens);
create index on costs (agent_id, created_at) include (amount, tokens);
create index on costs (sponsor_id, created_at) include (amount, tokens) where sponsor_id is not null;
create index on costs (run_id) where run_id is not null;

-- The most that a call under way can cost. It becomes the cost with the same id.
create table reservations (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  sponsor_id uuid,
  run_id uuid not null references runs,
  provider text not null,
  model text not null,
  amount bigint not null check (amount >= 0),
  tokens bigint not null check (tokens >= 0),
  lease_until timestamptz not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, agent_id) references agents (company_id, id),
  foreign key (company_id, sponsor_id) references agents (company_id, id)
);
create index on reservations (company_id);

-- A budget, the agent's own or one above it, had too little left for the agent's next call.
create table shortfalls (
  company_id uuid not null,
  agent_id uuid not null,
  budget_id uuid not null,
  unit text not null check (unit in ('dollars', 'tokens')),
  cap bigint not null,
  needed bigint not null,
  model text not null,
  created_at timestamptz not null default now(),
  primary key (company_id, agent_id, budget_id, unit),
  foreign key (company_id, agent_id) references agents (company_id, id)
);

create table budget_warnings (
  budget_id uuid not null,
  month timestamptz not null,
  unit text not null check (unit in ('dollars', 'tokens')),
  cap bigint not null,
  primary key (budget_id, month, unit, cap)
);
`;
