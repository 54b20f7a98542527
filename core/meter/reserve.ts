import { sql } from 'kysely';
import { newId } from '#base/ids.ts';
import type { AgentActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { budgetsOver, describeAmount, readBudgets, reservedIn, units } from '../budgets/budget.ts';
import type { Budget, Reservation, Unit } from '../budgets/budget.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { noteShortfall } from '../budgets/shortfalls.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { holdRun } from '../runs/run-tokens.ts';
import type { ModelName } from './models.ts';
import type { WorstCase } from './price.ts';

export const RESERVATION_LEASE_MS = 15_000;
export const leaseEnd = sql<Date>`now() + ${RESERVATION_LEASE_MS} * interval '1 millisecond'`;

export interface Wanted extends ModelName {
  readonly worstCase: WorstCase;
  readonly outputTokens: number;
  readonly outputTokensMin: number;
}

export type Verdict =
  | { readonly kind: 'reserved'; readonly reservation: Reservation; readonly outputTokens: number }
  /** Calls under way hold the room, and will give most of it back. */
  | { readonly kind: 'busy' }
  | { readonly kind: 'exhausted'; readonly reason: string };

/** One cap, with the output that it allows the call now, and would if no other call were under way. */
interface Limit {
  readonly budget: Budget;
  readonly unit: Unit;
  readonly cap: number;
  readonly now: number;
  readonly alone: number;
}

function limitsOf(budget: Budget, outstanding: readonly Reservation[], worstCase: WorstCase): Limit[] {
  return units.flatMap((unit) => {
    const { cap, spent } = budget[unit];
    if (cap === null) return [];
    const reserved = reservedIn(budget, unit, outstanding);
    const outputWithin = (room: number): number =>
      unit === 'dollars' ? worstCase.outputWithin(room) : room - worstCase.inputTokens;
    return [
      { budget, unit, cap, now: outputWithin(cap - spent - reserved), alone: outputWithin(cap - spent) },
    ];
  });
}

const leastOf = ({ worstCase, outputTokensMin }: Wanted, unit: Unit): number =>
  unit === 'dollars' ? worstCase.costWith(outputTokensMin) : worstCase.inputTokens + outputTokensMin;

function describeShortfall({ budget, unit, cap }: Limit, wanted: Wanted): string {
  const [left, whole, needed] = [Math.max(0, cap - budget[unit].spent), cap, leastOf(wanted, unit)].map(
    (amount) => describeAmount(unit, amount),
  );
  return `The monthly budget of ${budget.name} has ${left} left of ${whole}, and this call could take ${needed}. The agent is paused until the budget is raised.`;
}

/**
 * Sets a call's worst case aside in every budget over the agent, under the company's lock. Where the whole of it
 * will never fit, the output cap is lowered. A call that may wait does so rather than be cut short for others' sake.
 */
export function reserve(core: Core, actor: AgentActor, wanted: Wanted, mayWait: boolean): Promise<Verdict> {
  const { id: agentId, companyId, runId } = actor;
  const { provider, model, worstCase } = wanted;
  return makeChange(core, companyId, actor, async (change): Promise<Verdict> => {
    await holdRun(change.db, actor);
    await lockCompany(change);
    const budgets = await readBudgets(change, agentId);
    const agent = budgets.agents.find(({ id }) => id === agentId)!;
    // It was paused while this waited for the lock.
    if (agent.status !== 'active') await holdRun(change.db, actor);
    const outstanding = await change.db
      .selectFrom('reservations')
      .selectAll()
      .where('companyId', '=', companyId)
      .execute();
    const limits = budgetsOver(agent, budgets).flatMap((budget) => limitsOf(budget, outstanding, worstCase));

    const short = limits.filter(({ alone }) => alone < wanted.outputTokensMin);
    if (short[0]) {
      // The pause would end a run whose replies are already paid for.
      if (mayWait && outstanding.some((each) => each.runId === runId)) return { kind: 'busy' };
      for (const { budget, unit, cap } of short) {
        const needed = budget[unit].spent + leastOf(wanted, unit);
        await noteShortfall(change, { agentId, budgetId: budget.id, unit, cap, needed, model });
      }
      await enforceBudgets(change);
      return { kind: 'exhausted', reason: describeShortfall(short[0], wanted) };
    }
    const outputTokens = Math.min(wanted.outputTokens, ...limits.map(({ now }) => now));
    const best = Math.min(wanted.outputTokens, ...limits.map(({ alone }) => alone));
    if (outputTokens < (mayWait ? best : wanted.outputTokensMin)) return { kind: 'busy' };

    const reservation: Reservation = {
      id: newId(),
      companyId,
      agentId,
      sponsorId: agent.sponsorId,
      runId,
      provider,
      model,
      amount: worstCase.costWith(outputTokens),
      tokens: worstCase.inputTokens + outputTokens,
    };
    await change.db
      .insertInto('reservations')
      .values({ ...reservation, leaseUntil: leaseEnd })
      .execute();
    return { kind: 'reserved', reservation, outputTokens };
  });
}
