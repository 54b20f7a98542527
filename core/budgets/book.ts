import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { describeCash, ONE } from '#base/money/index.ts';
import type { Change } from '../actions/change.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { readBudgets } from './budget.ts';
import { costSchema, type Cost } from './cost.ts';
import { enforceBudgets } from './enforce.ts';

/** These keep every sum of costs, and the raise that it asks for, exact. */
const MONTHLY_SPEND_MAX = 1e9 * ONE;
const MONTHLY_TOKENS_MAX = 1e15;

type Report = Pick<Cost, 'agentId' | 'runId' | 'amount' | 'tokens' | 'description'> &
  Partial<Pick<Cost, 'usage' | 'provider' | 'model'>>;

/** A cost refers to its run, and whoever ends a run locks it before the company. So this takes them in that order. */
export async function lockForBooking(change: Change, runId: string | null): Promise<void> {
  if (runId !== null)
    await change.db.selectFrom('runs').select('id').where('id', '=', runId).forKeyShare().execute();
  await lockCompany(change);
}

export function recordCost(change: Change, action: string, cost: Cost): void {
  const { id, runId, createdAt: _createdAt, ...data } = z.encode(costSchema, cost);
  change.record(action, { subject: `cost:${id}`, data, cause: runId && `run:${runId}` });
}

export async function afterBooking(change: Change): Promise<void> {
  await enforceBudgets(change);
  change.touch('agent');
  change.touch('company');
}

/** Books spend that has already happened, even past a cap. The caller audits it. */
export async function bookReport(change: Change, { usage, ...report }: Report): Promise<Cost> {
  await lockForBooking(change, report.runId);
  const { company, agents } = await readBudgets(change, report.agentId);
  if (company.dollars.spent + report.amount > MONTHLY_SPEND_MAX)
    throw invalidField('amount', `would take the month's spend past ${describeCash(MONTHLY_SPEND_MAX)}`);
  if (company.tokens.spent + report.tokens > MONTHLY_TOKENS_MAX)
    throw invalidField('tokens', `would take the month's count past ${MONTHLY_TOKENS_MAX}`);
  const cost = await change.db
    .insertInto('costs')
    .values({
      ...report,
      id: newId(),
      companyId: change.companyId,
      sponsorId: agents.find(({ id }) => id === report.agentId)?.sponsorId,
      usage: usage ? JSON.stringify(usage) : null,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await afterBooking(change);
  return cost;
}
