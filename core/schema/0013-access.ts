export const access = `
alter table people add column password_hash text;

create table sign_in_attempts (
  key text primary key,
  count integer not null,
  until timestamptz not null
);

create table invitations (
  id uuid primary key,
  company_id uuid not null references companies,
  email text not null,
  level text not null check (level in ('owner', 'trader', 'quant', 'viewer')),
  invited_by uuid not null references people,
  token_hash text not null unique,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null,
  unique (company_id, email)
);

-- What a person has let an assistant do over MCP. It ends with their membership.
create table grants (
  id uuid primary key,
  company_id uuid not null,
  person_id uuid not null,
  client_hash text not null,
  client_name text not null,
  redirect_uri text not null,
  code_challenge text not null,
  -- The code at first, and then the newest refresh token.
  secret_hash text not null unique,
  secret_until timestamptz not null,
  used_secret_hash text unique,
  access_hash text unique,
  access_until timestamptz,
  created_at timestamptz not null default now(),
  foreign key (company_id, person_id) references members on delete cascade
);
create index on grants (person_id, id);

create index on audit_entries (chain_id, actor_id, seq) where actor_id is not null;
create index on audit_entries (chain_id, action, seq);
create index on audit_entries (chain_id, seq) where actor_kind = 'person';
create index on approvals (company_id, id) where status = 'pending';
create index on approvals (expires_at) where status = 'pending';
`;
