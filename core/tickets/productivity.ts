import { sql } from 'kysely';
import { z } from 'zod';
import type { Cash } from '#base/money/index.ts';
import { defineQuery } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { cash, id } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { pauseAgent, readAgent } from '../agents/staff.ts';
import { monthStart } from '../budgets/spend.ts';
import type { Core } from '../core.ts';
import type { FinishedRun } from './after-run.ts';
import { hadResult } from './results.ts';
import { raiseTicket } from './ticket.ts';

export const STREAK_MAX = 5;

/** A manager that looks at finished work, and finds that it must go on waiting, has done nothing wrong. */
const NEWS_OF_RESULTS = new Set(['sub-ticket-closed', 'report-idle']);

const streakMaxOf = ({ registry }: Core, role: string): number =>
  registry.roles.get(role)?.unproductiveRunsMax ?? STREAK_MAX;

async function streakOf({ db }: InCompany, agentId: string): Promise<number> {
  const runs = db
    .selectFrom('runResults')
    .select('runId')
    .where((row) => row.and({ agentId, inStreak: true }));
  return (await runs.execute()).length;
}

async function endStreak({ db }: Change, agentId: string): Promise<void> {
  await db
    .updateTable('runResults')
    .set({ inStreak: false })
    .where((row) => row.and({ agentId, inStreak: true }))
    .execute();
}

async function pauseIfUnproductive(change: Change, run: FinishedRun): Promise<void> {
  const agent = await readAgent(change, run.agentId);
  const streak = await streakOf(change, agent.id);
  if (agent.status !== 'active' || streak < streakMaxOf(change.core, agent.role)) return;
  const cause = `run:${run.id}`;
  await pauseAgent(change, agent.id, 'unproductive');
  await endStreak(change, agent.id);
  change.record('agents.pause', { subject: `agent:${agent.id}`, cause, data: { unproductiveRuns: streak } });
  const body = `Its last ${streak} paid runs finished no ticket, delegated none, answered nobody and did none of its role's work. Read their logs, mend its job description or its tickets, and resume it.`;
  await raiseTicket(change, { title: `${agent.name} was paused for spending without a result`, body }, cause);
}

/** For a run that spent. One that was cut short through no fault of its own is not judged. It needs the company's lock. */
export async function judgeRun(change: Change, run: FinishedRun, answeredBoard: boolean): Promise<void> {
  if (run.status === 'lost' || run.status === 'cancelled') return;
  const { db } = change;
  const productive = answeredBoard || (await hadResult(change, run));
  const inStreak = !productive && !run.wakes.every(({ reason }) => NEWS_OF_RESULTS.has(reason));
  await db
    .insertInto('runResults')
    .values({ runId: run.id, agentId: run.agentId, productive, inStreak })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if (productive) await endStreak(change, run.agentId);
  if (inStreak) await pauseIfUnproductive(change, run);
}

export const getProductivity = defineQuery({
  name: 'agents.productivity',
  summary: "Count an agent's runs that spent without a result",
  route: 'GET /agents/:id/productivity',
  access: can.read,
  input: z.strictObject({ id }),
  output: z.object({
    unproductiveRuns: z.int().describe('In this calendar month, in UTC.'),
    unproductiveSpend: cash,
    streak: z.int().describe('Since its last result, or its last pause for having none.'),
    streakMax: z.int().describe('The streak at which it is paused.'),
  }),
  async handler(context, input) {
    const agent = await readAgent(context, input.id);
    const month = await context.db
      .selectFrom('runResults')
      .leftJoin('costs', (join) =>
        join.onRef('costs.runId', '=', 'runResults.runId').on('costs.agentId', '=', agent.id),
      )
      .select([
        sql<number>`count(distinct run_results.run_id)::int`.as('unproductiveRuns'),
        sql<Cash>`coalesce(sum(amount), 0)::bigint`.as('unproductiveSpend'),
      ])
      .where((row) => row.and({ 'runResults.agentId': agent.id, productive: false }))
      .where('runResults.createdAt', '>=', monthStart)
      .executeTakeFirstOrThrow();
    const streak = await streakOf(context, agent.id);
    return { ...month, streak, streakMax: streakMaxOf(context.core, agent.role) };
  },
});
