export const upkeep = `
create table imported_plug_ins (
  company_id uuid not null references desks,
  name text not null,
  entry jsonb not null,
  approved_by jsonb not null,
  primary key (company_id, name)
);

-- Removing a run looks for it in each of these.
create index on signals (run_id) where run_id is not null;
create index on forecasts (run_id) where run_id is not null;
create index on proposals (run_id) where run_id is not null;
create index on reports (run_id) where run_id is not null;
create index on basket_ideas (run_id) where run_id is not null;
create index on baskets (run_id) where run_id is not null;
create index on forecasts (signal_id) where signal_id is not null;
create index on proposals (forecast_id) where forecast_id is not null;
`;
