export const reviews = `
-- The agent whose own forecasts an external strategy holds.
alter table strategies add column agent_id uuid,
  add foreign key (company_id, agent_id) references agents (company_id, id);

-- On the wall clock, to tell whether a market is new to an agent's run.
alter table markets add column created_at timestamptz not null default now();

create index on forecasts (company_id, (author ->> 'id'), id);
`;
