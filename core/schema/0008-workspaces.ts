export const workspaces = `
create table repositories (
  company_id uuid not null references companies,
  ticket_id uuid,
  -- The ticket, or the company when the repository is for all of its tickets.
  subject_id uuid generated always as (coalesce(ticket_id, company_id)) stored primary key,
  source jsonb not null,
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);

create table ticket_branches (
  ticket_id uuid primary key,
  company_id uuid not null,
  source jsonb not null,
  base text not null,
  head text not null,
  changes jsonb,
  bundle bytea,
  problem text,
  run_id uuid,
  saved_at timestamptz,
  check ((head = base) = (bundle is null)),
  foreign key (company_id, ticket_id) references tickets (company_id, id)
);
create index on ticket_branches (run_id);

create table unconfined_consents (
  company_id uuid primary key references companies,
  given_at timestamptz not null default now()
);
`;
