export const sportsbooks = `
create table odds_sources (
  company_id uuid primary key references desks,
  endpoint text not null,
  sports text[] not null,
  bookmakers text[] not null,
  method text not null,
  monthly_credits integer not null check (monthly_credits >= 0),
  every_minutes integer not null check (every_minutes > 0),
  max_age_minutes integer not null check (max_age_minutes > 0),
  -- These are the poller's.
  due_at timestamptz not null default 'epoch',
  listed_at timestamptz not null default 'epoch',
  read_at timestamptz not null default 'epoch',
  plan_credits_left integer,
  listing_problem text,
  reading_problem text
);

-- A row is written at the call's full price before the call is made, and lowered only by the provider's reply.
create table odds_calls (
  id uuid primary key,
  company_id uuid not null references odds_sources,
  credits integer not null check (credits >= 0),
  estimated boolean not null default true,
  created_at timestamptz not null default now()
);
create index on odds_calls (company_id, created_at);

create table games (
  company_id uuid not null references desks,
  id text not null,
  sport text not null,
  home text not null,
  away text not null,
  starts_at timestamptz not null,
  odds jsonb not null default '[]',
  read_at timestamptz,
  primary key (company_id, id)
);
create index on games (company_id, starts_at);

create table game_matches (
  company_id uuid not null,
  market text not null,
  -- Null where a person has said that no game prices the market.
  game_id text,
  pick jsonb,
  by_person boolean not null,
  primary key (company_id, market),
  foreign key (company_id, market) references markets,
  foreign key (company_id, game_id) references games on delete cascade,
  check ((game_id is null) = (pick is null))
);
create index on game_matches (company_id, game_id);

create table consensus (
  company_id uuid not null,
  market text not null,
  -- When it became known, which for a new match is after its odds were read.
  at timestamptz not null,
  read_at timestamptz not null,
  fresh_until timestamptz not null,
  probability double precision not null check (probability between 0 and 1),
  books integer not null,
  -- The probability at the last signal, from which a slow drift is measured.
  signalled double precision not null,
  primary key (company_id, market, at),
  foreign key (company_id, market) references markets
);
create index on consensus (company_id, fresh_until);

create table bets (
  id uuid primary key,
  company_id uuid not null,
  market text not null,
  outcome text not null check (outcome in ('yes', 'no')),
  book text not null,
  odds text not null,
  stake bigint not null check (stake > 0),
  to_return bigint not null check (to_return >= stake),
  -- Asks a person to place it, or to say how it ended.
  ticket_id uuid references tickets,
  created_at timestamptz not null default now(),
  -- Once it is recorded, only the engine writes these.
  status text not null check (status in ('wanted', 'dropped', 'recorded', 'open', 'won', 'lost', 'push', 'void', 'cashed-out')),
  payout bigint check (payout >= 0),
  bookings integer not null default 0,
  foreign key (company_id, market) references markets
);
create index on bets (company_id, id);
create unique index one_wanted_bet on bets (company_id, market, outcome) where status = 'wanted';
`;
