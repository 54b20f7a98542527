export const pairs = `
create table pairs (
  id uuid primary key,
  company_id uuid not null,
  kalshi text not null check (kalshi like 'kalshi:%'),
  polymarket text not null check (polymarket like 'polymarket:%'),
  source text not null check (source in ('matcher', 'recording', 'person')),
  status text not null default 'proposed' check (status in ('proposed', 'confirmed', 'suspended', 'rejected')),
  -- Null until the matcher, a recording or a person says which way round it is.
  inverted boolean,
  -- Each side's title and rules when a person last confirmed it.
  confirmed_wording jsonb,
  decided_by jsonb,
  decided_at timestamptz,
  note text not null default '',
  created_at timestamptz not null default now(),
  unique (company_id, kalshi, polymarket),
  foreign key (company_id, kalshi) references markets,
  foreign key (company_id, polymarket) references markets,
  constraint confirmed_by_a_person check (
    status not in ('confirmed', 'suspended')
    or (inverted is not null and confirmed_wording is not null and coalesce(decided_by ->> 'kind', '') = 'person')
  )
);
create index on pairs (company_id, status, id);
create unique index one_twin_at_polymarket on pairs (company_id, kalshi) where status = 'confirmed';
create unique index one_twin_at_kalshi on pairs (company_id, polymarket) where status = 'confirmed';
`;
