export const secrets = `
create table secrets (
  company_id uuid not null references companies,
  name text not null,
  label text not null,
  encrypted bytea not null,
  updated_at timestamptz not null default now(),
  primary key (company_id, name)
);
`;
