export const skills = `
-- A row is one version, and never changes but for its status.
create table skills (
  id uuid primary key,
  company_id uuid not null references companies,
  name text not null,
  description text not null,
  instructions text not null,
  source jsonb,
  status text not null check (status in ('proposed', 'active', 'retired')),
  created_at timestamptz not null default now()
);
create index on skills (company_id, id);
create unique index one_active_version on skills (company_id, name) where status = 'active';

create table skill_files (
  skill_id uuid not null references skills,
  path text not null,
  content bytea not null,
  executable boolean not null,
  primary key (skill_id, path)
);

-- By name, so that an agent keeps a skill from one version to the next.
create table agent_skills (
  company_id uuid not null,
  agent_id uuid not null,
  name text not null,
  primary key (agent_id, name),
  foreign key (company_id, agent_id) references agents (company_id, id)
);
create index on agent_skills (company_id, name);
`;
