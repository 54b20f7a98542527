export const governance = `
alter table approvals
  add column asker_id uuid,
  add column rationale text,
  add foreign key (company_id, asker_id) references agents (company_id, id);
create index on approvals (asker_id, id) where asker_id is not null;

-- The subject is an agent, for its job description, or the company, for its strategy document.
create table document_versions (
  company_id uuid not null references companies,
  subject_id uuid not null,
  version integer not null check (version > 0),
  text text not null,
  reason text not null,
  author jsonb not null,
  created_at timestamptz not null default now(),
  primary key (subject_id, version)
);

create table firings (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  successor_id uuid,
  heir_id uuid,
  report_ids uuid[] not null,
  ticket_ids uuid[] not null,
  paused_for text,
  reason text not null,
  fired_by jsonb not null,
  created_at timestamptz not null default now(),
  undone_at timestamptz,
  foreign key (company_id, agent_id) references agents (company_id, id),
  foreign key (company_id, successor_id) references agents (company_id, id),
  foreign key (company_id, heir_id) references agents (company_id, id)
);
create unique index one_firing_in_force on firings (agent_id) where undone_at is null;
create index on firings (company_id, id);

create table trials (
  candidate_id uuid primary key,
  company_id uuid not null,
  ticket_id uuid not null,
  foreign key (company_id, candidate_id) references agents (company_id, id),
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);

alter table agents add constraint only_candidates_have_sponsors check (standing <> 'staff' or sponsor_id is null);
`;
