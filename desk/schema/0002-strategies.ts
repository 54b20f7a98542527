export const strategies = `
-- Every strategy that a desk knows. Those that have capital are also in desks.strategies.
create table strategies (
  company_id uuid not null references desks,
  name text not null,
  seq bigint generated always as identity,
  kind text not null check (kind in ('built-in', 'plug-in', 'external')),
  version text not null,
  fault text,
  removed boolean not null default false,
  weight double precision not null default 1 check (weight between 0 and 1),
  -- The weight that it had earned on the paper desk from which this one was made.
  first_weight double precision not null default 1,
  created_at timestamptz not null default now(),
  primary key (company_id, name)
);

create table strategy_versions (
  company_id uuid not null,
  name text not null,
  version text not null,
  source text,
  declared jsonb not null,
  params jsonb not null,
  author jsonb not null,
  created_at timestamptz not null default now(),
  primary key (company_id, name, version),
  foreign key (company_id, name) references strategies
);

create index on forecasts (company_id, strategy, id);

create index on markets (company_id, (terms ->> 'eventId'));

create table series_points (
  company_id uuid not null references desks,
  -- A market's id, an event's id, or empty for every market.
  about text not null,
  name text not null,
  at timestamptz not null,
  value double precision not null,
  primary key (company_id, about, name, at)
);
`;
