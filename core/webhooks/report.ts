import { z } from 'zod';
import type { Db } from '#base/database/database.ts';
import { notify } from '#base/database/notifications.ts';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { cashInput, longText } from '../actions/fields.ts';
import { hashOfInput } from '../actions/idempotency.ts';
import { invalidField } from '../actions/validate.ts';
import { bookReport, recordCost } from '../budgets/book.ts';

const SUMMARY_LENGTH_MAX = 2_000;

export const reportFields = {
  status: z.enum(['succeeded', 'failed']).default('succeeded'),
  summary: longText.default(''),
  cost: cashInput
    .optional()
    .describe('What the run spent that is not booked yet. Calls through the gateway are.'),
  tokens: z.int().min(0).max(1e11).default(0),
};

export type Report = z.output<z.ZodObject<typeof reportFields>>;
export type Outcome = Pick<Report, 'status' | 'summary'>;

declare module '#base/database/database.ts' {
  interface Tables {
    webhookReports: Outcome & { runId: string; reportHash: string };
  }
}

export const reportTopicOf = (runId: string): string => `webhook-report:${runId}`;

export function findOutcome(db: Db, runId: string): Promise<(Outcome & { reportHash: string }) | undefined> {
  return db.selectFrom('webhookReports').selectAll().where('runId', '=', runId).executeTakeFirst();
}

/** Keeps a run's one report and books its cost with it. The same report again changes nothing. */
export async function takeReport(
  change: Change,
  { id: agentId, runId }: AgentActor,
  report: Report,
): Promise<void> {
  const { status, summary, cost, tokens } = report;
  if (tokens > 0 && cost === undefined)
    throw invalidField('cost', 'is required with tokens, even when it is "0"');
  const reportHash = hashOfInput([status, summary, cost, tokens]);
  const first = await change.db
    .insertInto('webhookReports')
    .values({ runId, status, summary: summary.slice(0, SUMMARY_LENGTH_MAX).toWellFormed(), reportHash })
    .onConflict((conflict) => conflict.doNothing())
    .returning('runId')
    .executeTakeFirst();
  if (!first) {
    if ((await findOutcome(change.db, runId))?.reportHash === reportHash) return;
    throw new Refusal('conflict', 'This run has already been reported, in other terms.');
  }
  if (cost || tokens) {
    const spent = { agentId, runId, amount: cost ?? 0, tokens, description: 'Reported by the agent' };
    recordCost(change, 'costs.book', await bookReport(change, spent));
  }
  await notify(change.db, reportTopicOf(runId));
}
