export const reviews = `
create table reviews (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  verdict text not null check (verdict in ('too_early', 'no_case', 'below')),
  findings jsonb not null,
  author jsonb not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, agent_id) references agents (company_id, id)
);
create index on reviews (company_id, id);
create index on reviews (agent_id, id);

-- How far one has got is read from its two agents, so that no firing can leave it out of date.
create table successions (
  id uuid primary key,
  company_id uuid not null,
  incumbent_id uuid not null,
  successor_id uuid not null unique,
  review_id uuid not null references reviews,
  diagnosis text not null,
  parameters jsonb not null,
  author jsonb not null,
  created_at timestamptz not null default now(),
  foreign key (company_id, incumbent_id) references agents (company_id, id),
  foreign key (company_id, successor_id) references agents (company_id, id)
);
create index on successions (company_id, id);
`;
