export const reviews = `
-- The agent whose own forecasts an external strategy holds.
alter table strategies add column agent_id uuid,
  add foreign key (company_id, agent_id) references agents (company_id, id);

-- On the wall clock, to tell whether a market is new to an agent's run.
alter table markets add column created_at timestamptz not null default now();

-- The versions that a built-in successor runs in shadow, which become the desk's if it is hired.
create table successor_versions (
  company_id uuid not null,
  successor_id uuid not null,
  incumbent_id uuid not null,
  name text not null,
  version text not null,
  version_before text not null,
  primary key (successor_id, name),
  foreign key (company_id, successor_id) references agents (company_id, id),
  foreign key (company_id, incumbent_id) references agents (company_id, id),
  foreign key (company_id, name, version) references strategy_versions,
  foreign key (company_id, name, version_before) references strategy_versions
);

create index on forecasts (company_id, (author ->> 'id'), id);
`;
