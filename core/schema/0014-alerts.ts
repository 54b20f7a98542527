export const alerts = `
create table alert_channels (
  id uuid primary key,
  company_id uuid not null references companies,
  name text not null,
  kind text not null check (kind in ('telegram', 'ntfy', 'slack', 'webhook')),
  host text not null,
  own_network boolean not null,
  topics text[] not null,
  digest_hour integer not null check (digest_hour between 0 and 23),
  digested_at timestamptz not null default now(),
  -- No message leaves before this: it is a sender's lease, the pause that merges a burst, and the wait to retry.
  next_at timestamptz not null default now(),
  failures integer not null default 0,
  problem text,
  delivered_at timestamptz,
  created_at timestamptz not null default now()
);
create index on alert_channels (company_id, id);

-- A row waits here until its channel has taken it.
create table alerts (
  id bigint generated always as identity primary key,
  channel_id uuid not null references alert_channels on delete cascade,
  topic text not null,
  title text not null,
  detail text not null,
  page text not null,
  approval_id uuid,
  created_at timestamptz not null default now()
);
create index on alerts (channel_id, id);

create table alert_troubles (
  company_id uuid not null references companies,
  key text not null,
  since timestamptz not null default now(),
  told jsonb,
  primary key (company_id, key)
);
`;
