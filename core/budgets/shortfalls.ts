import { sql } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';
import { budgetsOver, type Budgets, type Unit } from './budget.ts';
import { monthStart } from './spend.ts';

/** Reservations stop short of a cap, so a call that cannot fit counts as reaching it. */
export interface Shortfall {
  readonly agentId: string;
  readonly budgetId: string;
  readonly unit: Unit;
  readonly cap: number;
  /** The least cap that would have let the call through. */
  readonly needed: number;
  readonly model: string;
}

/** One lapses with the month, a higher cap or another model. */
export async function readShortfalls(
  { db, companyId }: InCompany,
  budgets: Budgets,
): Promise<{ standing: Shortfall[]; lapsed: Shortfall[] }> {
  const rows = await db
    .selectFrom('shortfalls')
    .selectAll()
    .select(sql<boolean>`created_at >= ${monthStart}`.as('isRecent'))
    .where('companyId', '=', companyId)
    .execute();
  const stands = ({ agentId, budgetId, unit, cap, model, isRecent }: (typeof rows)[number]): boolean => {
    const agent = budgets.agents.find(({ id }) => id === agentId);
    if (!isRecent || agent?.model !== model || agent.status === 'fired') return false;
    const budget = budgetsOver(agent, budgets).find(({ id }) => id === budgetId);
    return (budget?.[unit].cap ?? Infinity) <= cap;
  };
  return { standing: rows.filter(stands), lapsed: rows.filter((row) => !stands(row)) };
}

export async function noteShortfall({ db, companyId }: InCompany, shortfall: Shortfall): Promise<void> {
  await forgetShortfalls({ db, companyId }, shortfall);
  await db
    .insertInto('shortfalls')
    .values({ ...shortfall, companyId })
    .execute();
}

export async function forgetShortfalls(
  { db, companyId }: InCompany,
  { agentId, budgetId, unit, model }: Partial<Shortfall>,
): Promise<void> {
  await db
    .deleteFrom('shortfalls')
    .where((row) => row.and({ companyId, agentId, budgetId, unit, model }))
    .execute();
}
