import { z } from 'zod';
import { ONE, roundToStep } from '#base/money/index.ts';
import { systemActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { cash } from '../actions/fields.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import { describeAmount, isSpent, units, type Budget, type Unit } from './budget.ts';
import type { Shortfall } from './shortfalls.ts';
import { monthStart } from './spend.ts';

export const RAISE = 'budget';
const REQUEST_LIFE_MS = 7 * 24 * 60 * 60_000;
const steps: Record<Unit, number> = { dollars: ONE, tokens: 1_000 };

export const budgetKeeper = systemActor('Budgets');

export const raiseSchema = z.object({
  dollars: z.object({ spent: cash, from: cash, to: cash }).optional(),
  tokens: z.object({ spent: z.int(), from: z.int(), to: z.int() }).optional(),
});
export type Raise = z.output<typeof raiseSchema>;

export function describeRaise({ name }: Budget, raise: Raise): string {
  const changes = units.flatMap((unit) => {
    const caps = raise[unit];
    return caps ? [`from ${describeAmount(unit, caps.from)} to ${describeAmount(unit, caps.to)}`] : [];
  });
  return `Raise the monthly budget of ${name} ${changes.join(', and ')}`;
}

/** Approving a request that was made for an earlier cap could lower the present one. */
const isForPresentCaps = (raise: Raise, budget: Budget): boolean =>
  units.every((unit) => raise[unit] === undefined || raise[unit].from === budget[unit].cap);

/** Half as much again as has been spent, or as the refused call needed. Empty while the budget has room. */
function neededRaise(budget: Budget, shortfalls: readonly Shortfall[]): Raise {
  const raise: Raise = {};
  for (const unit of units) {
    const { cap, spent } = budget[unit];
    const refused = shortfalls.filter((each) => each.budgetId === budget.id && each.unit === unit);
    if (cap === null || (refused.length === 0 && !isSpent(budget[unit]))) continue;
    const needed = Math.max(spent, cap, ...refused.map((each) => each.needed));
    raise[unit] = { spent, from: cap, to: roundToStep(Math.ceil(needed * 1.5), steps[unit], 'up') };
  }
  return raise;
}

/** Keeps one request waiting for each spent cap. A person who said no is not asked about that cap again that month. */
export async function keepRequests(
  change: Change,
  budgets: readonly Budget[],
  shortfalls: readonly Shortfall[],
): Promise<void> {
  const requests = await change.db
    .selectFrom('approvals')
    .select(['subjectId', 'status', 'terms', 'askerId'])
    .where((row) => row.and({ companyId: change.companyId, kind: RAISE }))
    .where('status', 'in', ['pending', 'rejected', 'expired'])
    .where((row) => row('status', '=', 'pending').or('createdAt', '>=', monthStart))
    .execute();
  const bySubject = Map.groupBy(requests, (request) => request.subjectId);

  for (const budget of budgets) {
    const wanted = neededRaise(budget, shortfalls);
    const short = units.filter((unit) => wanted[unit]);
    const earlier = (bySubject.get(budget.id) ?? []).map(({ status, terms, askerId }) => ({
      isAgents: askerId !== null,
      isPending: status === 'pending',
      ...raiseSchema.parse(terms),
    }));
    const pending = earlier.find((request) => request.isPending);
    if (pending) {
      const isNeeded = short.length > 0 || pending.isAgents;
      if (isNeeded && isForPresentCaps(pending, budget)) continue;
      const reason = isNeeded ? 'The budget was changed.' : 'The budget has room again.';
      await voidApprovals(change, RAISE, [budget.id], reason);
    }
    // A no to an agent that asked for more is not yet a no to its being paused.
    const refused = earlier.filter((request) => !request.isPending && !request.isAgents);
    if (short.every((unit) => refused.some((request) => request[unit]?.from === budget[unit].cap))) continue;
    await requestApproval(change, {
      kind: RAISE,
      subjectId: budget.id,
      summary: describeRaise(budget, wanted),
      terms: z.encode(raiseSchema, wanted),
      lifeMs: REQUEST_LIFE_MS,
      requestedBy: budgetKeeper,
    });
  }
}
