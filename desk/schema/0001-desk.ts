export const desk = `
-- Every "at" in these tables is on the desk's clock. "created_at" is on the wall clock.
create table desks (
  company_id uuid primary key references companies,
  mode text not null check (mode in ('replay', 'paper', 'live')),
  source jsonb not null,
  speed double precision not null check (speed > 0),
  bankroll bigint not null check (bankroll > 0),
  strategies jsonb not null,
  sizing jsonb not null,
  limits_version integer not null default 1,
  venues_version integer not null default 1,
  state text not null default 'active' check (state in ('active', 'reduce-only', 'halted')),
  state_reason text,
  paused jsonb not null default '{"markets": [], "strategies": []}',

  -- From here on, only the engine that holds the lease writes.
  worker_id text,
  epoch integer not null default 0,
  lease_until timestamptz not null default 'epoch',
  clock timestamptz,
  feed text not null default 'starting' check (feed in ('starting', 'running', 'slowed', 'ended', 'failed')),
  fault text,
  loss_watch jsonb,
  standing jsonb,
  exposure jsonb not null default '{}'
);

create function refuse_mode_change() returns trigger language plpgsql as $$
begin
  raise exception 'A desk''s mode is fixed, so that paper and real money never share a ledger';
end $$;
create trigger mode_is_fixed before update of mode on desks for each statement execute function refuse_mode_change();

create table desk_limits (
  company_id uuid not null references desks,
  version integer not null,
  limits jsonb not null,
  created_at timestamptz not null default now(),
  primary key (company_id, version)
);

create table desk_venues (
  company_id uuid not null references desks,
  venue text not null,
  use text not null check (use in ('trade', 'prices', 'off')),
  endpoint text not null,
  simulated boolean not null,
  selection jsonb not null,
  -- These three are set when a desk goes live.
  account text,
  opened_at timestamptz,
  ignored text[] not null,
  -- These two are the engine's.
  status jsonb,
  progress jsonb,
  primary key (company_id, venue),
  constraint one_desk_per_account unique (venue, account)
);

create table markets (
  company_id uuid not null references companies,
  id text not null,
  seq bigint generated always as identity,
  terms jsonb not null,
  status text not null,
  depth jsonb not null,
  book_fault text,
  trades jsonb not null,
  updated_at timestamptz not null,
  payout bigint check (payout between 0 and 1000000),
  result_source text,
  primary key (company_id, id)
) with (fillfactor = 50);
create index on markets (company_id, seq);

create table candles (
  company_id uuid not null,
  market_id text not null,
  start_ms bigint not null,
  open integer not null,
  high integer not null,
  low integer not null,
  close integer not null,
  volume bigint not null,
  primary key (company_id, market_id, start_ms)
);

create table news (
  id uuid primary key,
  company_id uuid not null references companies,
  key text not null,
  at timestamptz not null,
  headline text not null,
  summary text not null,
  source text not null,
  url text,
  markets text[] not null,
  unique (company_id, key),
  unique (company_id, id)
);

create table signals (
  id uuid primary key,
  company_id uuid not null,
  market text not null,
  key text not null,
  kind text not null,
  direction text not null,
  strength double precision not null,
  summary text not null,
  mid bigint,
  news_id uuid,
  at timestamptz not null,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now(),
  unique (company_id, market, key),
  unique (company_id, id),
  foreign key (company_id, market) references markets,
  foreign key (company_id, news_id) references news (company_id, id)
);
create index on signals (company_id, market, id);

create table forecasts (
  id uuid primary key,
  company_id uuid not null,
  market text not null,
  strategy text not null,
  version text not null,
  probability double precision not null check (probability between 0 and 1),
  raw_probability double precision not null,
  shadow boolean not null,
  reason text not null,
  mid bigint,
  signal_id uuid,
  at timestamptz not null,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now(),
  unique (company_id, id),
  foreign key (company_id, market) references markets,
  foreign key (company_id, signal_id) references signals (company_id, id)
);
create index on forecasts (company_id, market, id);

-- A queued proposal is its own row in the engine's inbox.
create table proposals (
  id uuid primary key,
  company_id uuid not null references companies,
  client_id text not null,
  input_hash text not null,
  market text not null,
  outcome text not null check (outcome in ('yes', 'no')),
  side text not null check (side in ('buy', 'sell')),
  price bigint not null check (price > 0 and price < 1000000),
  size bigint not null check (size > 0),
  type text not null,
  expires_at timestamptz,
  reason text not null,
  forecast_id uuid,
  strategy text,
  forecast_at timestamptz,
  status text not null default 'queued' check (status in ('queued', 'accepted', 'awaiting_approval', 'denied')),
  denials jsonb not null default '[]',
  verdicts jsonb not null default '[]',
  approval_id uuid unique references approvals,
  order_id uuid,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now(),
  unique (company_id, client_id),
  foreign key (company_id, forecast_id) references forecasts (company_id, id)
);
create unique index one_proposal_per_forecast on proposals (forecast_id) where status <> 'denied';
create index on proposals (company_id, id);
create index on proposals (company_id, market, id);
create index on proposals (company_id, status, id) where status in ('queued', 'awaiting_approval');

create table trader_notes (
  company_id uuid not null,
  market text not null,
  forecast_id uuid not null,
  has_edge boolean not null,
  reason text not null,
  primary key (company_id, market)
);

create table desk_inbox (
  id uuid primary key,
  company_id uuid not null references companies,
  message jsonb not null,
  created_at timestamptz not null default now()
);
create index on desk_inbox (company_id, id);

create table orders (
  id uuid primary key,
  company_id uuid not null,
  proposal_id uuid not null unique references proposals,
  market text not null,
  outcome text not null,
  side text not null,
  price bigint not null,
  size bigint not null,
  type text not null,
  expires_at timestamptz,
  status text not null,
  status_reason text,
  filled bigint not null,
  fill_count integer not null,
  provisional bigint not null,
  voided bigint not null,
  venue_order_id text,
  request jsonb not null,
  send_by timestamptz not null,
  cancel_reason text,
  needs_person boolean not null,
  unapproved_risk bigint not null,
  reduces boolean not null,
  strategy text,
  author jsonb not null,
  at timestamptz not null,
  foreign key (company_id, market) references markets
);
create index on orders (company_id, id);
create index on orders (company_id, at);
create index on orders (company_id, market, id);
create unique index on orders (company_id, venue_order_id) where venue_order_id is not null;
create index on orders (company_id) where status in ('sending', 'open', 'cancelling', 'unknown');

create table fills (
  id uuid primary key,
  company_id uuid not null,
  -- Null for a trade made by hand at the venue.
  order_id uuid references orders,
  key text not null,
  status text not null check (status in ('provisional', 'confirmed', 'voided')),
  market text not null,
  outcome text not null,
  side text not null,
  price bigint not null,
  size bigint not null check (size > 0),
  fee bigint not null,
  liquidity text not null,
  at timestamptz not null,
  unique (company_id, key)
);
create index on fills (company_id, id);
create index on fills (order_id);
create index on fills (company_id, market);
create index on fills (company_id) where status = 'provisional';

create table settlements (
  id uuid primary key,
  company_id uuid not null,
  market text not null,
  outcome text not null,
  size bigint not null,
  payout bigint not null,
  result_source text not null,
  cost bigint not null,
  fees bigint not null,
  proceeds bigint not null,
  profit bigint not null,
  at timestamptz not null,
  foreign key (company_id, market) references markets
);
create index on settlements (company_id, id);

create table positions (
  company_id uuid not null,
  market_id text not null,
  outcome text not null,
  size bigint not null check (size > 0),
  cost bigint not null,
  fees bigint not null,
  mark bigint not null,
  mark_stale boolean not null,
  primary key (company_id, market_id, outcome),
  foreign key (company_id, market_id) references markets
);

create table journal_entries (
  id uuid primary key,
  company_id uuid not null references companies,
  cause text not null,
  at timestamptz not null,
  unique (company_id, cause)
);
create index on journal_entries (company_id, id);

create table postings (
  entry_id uuid not null references journal_entries,
  company_id uuid not null,
  account text not null,
  amount bigint not null
);
create index on postings (entry_id);
create index on postings (company_id, account) include (amount);

create table balances (
  company_id uuid not null,
  account text not null,
  amount bigint not null,
  primary key (company_id, account)
);

-- An entry's postings are inserted in one statement, so the database itself refuses an unbalanced one.
create function post_to_balances() returns trigger language plpgsql as $$
begin
  if exists (select from added group by entry_id having sum(amount) <> 0) then
    raise exception 'a journal entry must balance';
  end if;
  insert into balances
    select company_id, account, sum(amount) from added group by company_id, account
    on conflict (company_id, account) do update set amount = balances.amount + excluded.amount;
  delete from balances using added
    where (balances.company_id, balances.account, balances.amount) = (added.company_id, added.account, 0);
  return null;
end $$;

create trigger post after insert on postings referencing new table as added
  for each statement execute function post_to_balances();
create trigger append_only before update or delete or truncate on postings
  for each statement execute function refuse_change();
create trigger append_only before update or delete or truncate on journal_entries
  for each statement execute function refuse_change();

create table equity_samples (
  company_id uuid not null references companies,
  at timestamptz not null,
  equity bigint not null,
  primary key (company_id, at)
);

create table reports (
  id uuid primary key,
  company_id uuid not null references companies,
  figures jsonb not null,
  commentary text not null,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now()
);
create index on reports (company_id, id);
`;
