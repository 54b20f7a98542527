export const briefing = `
create table notes (
  id uuid primary key,
  company_id uuid not null,
  agent_id uuid not null,
  title text not null,
  text text not null,
  updated_at timestamptz not null default now(),
  unique (agent_id, title),
  foreign key (company_id, agent_id) references agents (company_id, id)
);

create table run_briefings (
  run_id uuid primary key references runs,
  instructions text not null,
  situation text not null
);

-- The wakes of a failed run wait here again, until its backoff is over or a person wakes the agent.
alter table wakes
  add failures integer not null default 0,
  add not_before timestamptz,
  add by_person boolean not null default false;

alter table runs
  add failures integer not null default 0,
  add idle boolean not null default false;
create index on runs (ticket_id, id) where ticket_id is not null;
`;
