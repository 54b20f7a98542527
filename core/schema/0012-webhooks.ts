export const webhooks = `
-- How a webhook said that its run ended. The run's worker, which may be on another machine, reads it here.
create table webhook_reports (
  run_id uuid primary key references runs on delete cascade,
  status text not null check (status in ('succeeded', 'failed')),
  summary text not null,
  report_hash text not null
);

-- An ACP agent's conversation about a ticket, by the id that its program gave it.
create table acp_sessions (
  agent_id uuid not null references agents on delete cascade,
  ticket_id uuid not null references tickets on delete cascade,
  program_hash text not null,
  session_id text not null,
  has_reported_cost boolean not null,
  primary key (agent_id, ticket_id)
);
`;
