import { sql } from 'kysely';
import { z } from 'zod';
import type { Cash } from '#base/money/index.ts';
import { defineQuery } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { cash, cashInput, id, requiredText } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import type { NewAgent } from '../agents/agent.ts';
import { readApproval } from '../approvals/requests.ts';
import { callAssignee } from '../tickets/queue.ts';
import { raiseTicket, ticketStatus } from '../tickets/ticket.ts';
import { createCandidate } from './candidates.ts';
import { reachesOutside } from './checks.ts';

export const trialTermsSchema = z.strictObject({
  task: requiredText(10_000),
  budget: cashInput.describe('The most that it may cost.'),
});

/** Gives the candidate's id. It has one ticket, no heartbeat, and the trial's budget as its cap. */
export async function startTrial(
  change: Change,
  agent: NewAgent,
  { task, budget }: z.output<typeof trialTermsSchema>,
): Promise<string> {
  const sponsorId = change.actor.kind === 'agent' ? change.actor.id : null;
  if (agent.runtime.kind === 'builtin') throw invalidField('trial', 'built-in code does not work on tickets');
  if (sponsorId !== null && reachesOutside(agent.runtime)) {
    throw invalidField('trial', 'needs the runtime "model", since it runs before a person has approved it');
  }
  const candidate = await createCandidate(change, {
    standing: 'trial',
    sponsorId,
    agent: { ...agent, heartbeats: [], monthlyBudget: budget },
  });
  const ticketId = await raiseTicket(change, {
    title: `Trial task for ${agent.name}`,
    body: task,
    assigneeId: candidate.id,
  });
  await change.db
    .insertInto('trials')
    .values({ candidateId: candidate.id, companyId: change.companyId, ticketId })
    .execute();
  await callAssignee(change, { id: ticketId, assigneeId: candidate.id, status: 'todo' }, 'assigned');
  return candidate.id;
}

export const getTrial = defineQuery({
  name: 'approvals.getTrial',
  summary: 'Read what the candidate of a request to hire has made of its trial task, and at what cost',
  route: 'GET /approvals/:id/trial',
  access: can.read,
  input: z.strictObject({ id }),
  output: z
    .object({
      ticketId: id,
      ticketStatus,
      result: z.string().nullable().describe("The candidate's last comment on the ticket."),
      lastRun: z.object({ id, status: z.string(), summary: z.string().nullable() }).nullable(),
      cost: cash,
    })
    .meta({ id: 'Trial' }),
  async handler(context, input) {
    const { db } = context;
    const { kind, subjectId: candidateId, decidedAt } = await readApproval(context, input);
    if (kind !== 'hire') throw notFound('trial')();
    const end = decidedAt ?? sql<Date>`'infinity'`;
    const ticket = await db
      .selectFrom('trials')
      .innerJoin('tickets', 'tickets.id', 'trials.ticketId')
      .select(['id', 'status'])
      .where('candidateId', '=', candidateId)
      .executeTakeFirstOrThrow(notFound('trial'));
    const comment = await db
      .selectFrom('comments')
      .select('body')
      .where('ticketId', '=', ticket.id)
      .where(sql`author ->> 'id'`, '=', candidateId)
      .where('createdAt', '<=', end)
      .orderBy('id', 'desc')
      .executeTakeFirst();
    const lastRun = await db
      .selectFrom('runs')
      .select(['id', 'status', 'summary'])
      .where('agentId', '=', candidateId)
      .where('startedAt', '<=', end)
      .orderBy('id', 'desc')
      .executeTakeFirst();
    const { cost } = await db
      .selectFrom('costs')
      .select(sql<Cash>`coalesce(sum(amount), 0)::bigint`.as('cost'))
      .where('agentId', '=', candidateId)
      .where('createdAt', '<=', end)
      .executeTakeFirstOrThrow();
    return {
      ticketId: ticket.id,
      ticketStatus: ticket.status,
      result: comment?.body ?? null,
      lastRun: lastRun ?? null,
      cost,
    };
  },
});
