import { sql } from 'kysely';
import { describeCash, ONE, type Cash } from '#base/money/index.ts';
import { withProgress } from '../goals/goal.ts';
import type { Figure, Records, ReviewMeasure, Sampled } from './measure.ts';

/** A run that was idle, cancelled or lost says nothing of its agent. Runs of one day share their outages. */
const failedRuns: Sampled = {
  name: 'failed-runs',
  label: 'Failed runs',
  unit: 'share',
  decides: true,
  scale: { range: [0, 1], better: 'lower', standard: 0.2, eventNoun: 'day', eventsMin: 10 },
  async observe({ db }, agent, since) {
    const { rows } = await sql<{ day: string; isOver: boolean; runs: number; failed: number }>`
      select day::text, day < (now() at time zone 'UTC')::date as is_over,
        count(*) as runs, count(*) filter (where status <> 'succeeded') as failed
      from runs, lateral (select (started_at at time zone 'UTC')::date as day) as dated
      where agent_id = ${agent.id} and started_at >= ${since} and not idle
        and status in ('succeeded', 'failed', 'timed_out')
      group by dated.day
    `.execute(db);
    const total = (part: 'runs' | 'failed'): number => rows.reduce((sum, row) => sum + row[part], 0);
    return {
      observations: rows
        .filter(({ isOver }) => isOver)
        .map(({ day, runs, failed }) => ({ event: day, item: day, value: failed / runs })),
      detail: `${total('failed')} of ${total('runs')} runs failed. A day counts once it is over.`,
    };
  },
};

async function countTickets({ db }: Records, agentId: string): Promise<{ done: number; given: number }> {
  const { rows } = await sql<{ done: number; given: number }>`
    select count(*) filter (where status = 'done') as done, count(*) as given
    from tickets where assignee_id = ${agentId} and status <> 'cancelled'
  `.execute(db);
  return rows[0]!;
}

/** In all its time. */
export async function spendOf({ db }: Records, agentId: string): Promise<Cash> {
  const { rows } = await sql<{ spent: Cash }>`
    select coalesce(sum(amount), 0)::bigint as spent from costs where agent_id = ${agentId}
  `.execute(db);
  return rows[0]!.spent;
}

const ticketsDone: Figure = {
  name: 'tickets-done',
  label: 'Tickets done',
  unit: 'count',
  async read(records, agent) {
    const { done, given } = await countTickets(records, agent.id);
    return { value: done, detail: `Of ${given} assigned to it.` };
  },
};

const costPerTicket: Figure = {
  name: 'cost-per-ticket',
  label: 'Cost per ticket done',
  unit: 'dollars',
  async read(records, agent) {
    const { done } = await countTickets(records, agent.id);
    const spent = await spendOf(records, agent.id);
    return { value: done === 0 ? null : spent / ONE / done, detail: `${describeCash(spent)} spent in all.` };
  },
};

const milestones: Figure = {
  name: 'milestones',
  label: 'Milestones reached',
  unit: 'count',
  async read(records, { goalId }) {
    if (goalId === null) return undefined;
    const goals = await records.db
      .selectFrom('goals')
      .selectAll()
      .where('companyId', '=', records.companyId)
      .where((row) => row('id', '=', goalId).or('parentId', '=', goalId))
      .where('status', '!=', 'dropped')
      .execute();
    const reached = (await withProgress(records, goals)).filter(
      ({ status, progress }) => progress?.met ?? status === 'achieved',
    );
    return { value: reached.length, detail: `Of ${goals.length}: its goal, and those directly under it.` };
  },
};

export const staffMeasures: readonly ReviewMeasure[] = [failedRuns, ticketsDone, costPerTicket, milestones];
