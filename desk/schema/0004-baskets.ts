export const baskets = `
create table basket_ideas (
  id uuid primary key,
  company_id uuid not null,
  market text not null,
  strategy text not null,
  version text not null,
  legs jsonb not null,
  payout bigint not null check (payout > 0),
  cost bigint,
  reason text not null,
  shadow boolean not null,
  at timestamptz not null,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now(),
  unique (company_id, id),
  foreign key (company_id, market) references markets
);

create table baskets (
  id uuid primary key,
  company_id uuid not null references companies,
  client_id text not null,
  input_hash text not null,
  legs jsonb not null,
  size_asked bigint not null,
  payout bigint not null check (payout > 0),
  reason text not null,
  idea_id uuid,
  strategy text,
  idea_at timestamptz,
  author jsonb not null,
  run_id uuid references runs,
  goal_id uuid references goals,
  created_at timestamptz not null default now(),

  -- From here on, only the engine writes once the row is there.
  size bigint not null check (size > 0 and size <= size_asked),
  unwind_loss_max bigint not null check (unwind_loss_max >= 0),
  status text not null default 'queued' check (
    status in ('queued', 'awaiting_approval', 'denied', 'working', 'complete', 'unwound', 'missed', 'stopped')
  ),
  status_reason text,
  alert text,
  denials jsonb not null default '[]',
  verdicts jsonb not null default '[]',
  approval_id uuid unique references approvals,
  accepted_at timestamptz,
  progress jsonb not null default '[]',
  -- Whether an engine must keep it in memory: it waits, works, or its legs are still held.
  is_open boolean not null default false,
  unique (company_id, client_id),
  foreign key (company_id, idea_id) references basket_ideas (company_id, id)
);
create unique index one_basket_per_idea on baskets (idea_id) where status <> 'denied';
create index on baskets (company_id, id);
create index on baskets (company_id, status, id);
create index on baskets (company_id) where is_open;
create index on baskets using gin (legs jsonb_path_ops);

alter table proposals add basket_id uuid references baskets;
alter table orders add basket_id uuid references baskets;
create index on orders (basket_id) where basket_id is not null;
`;
