export const codingAgents = `
create table conversations (
  company_id uuid not null,
  agent_id uuid not null,
  ticket_id uuid not null,
  program text not null,
  conversation_id text not null,
  unfinished_runs integer not null default 1,
  used_at timestamptz not null default now(),
  primary key (agent_id, ticket_id),
  foreign key (company_id, agent_id) references agents (company_id, id),
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);
`;
