import { sql } from 'kysely';
import { notify } from '#base/database/notifications.ts';
import type { Change } from '../actions/change.ts';
import { lockCompany } from '../companies/company.ts';
import { answerBoardFor } from '../messages/answers.ts';
import type { RunStatus, WakeReason } from '../runs/run.ts';
import { judgeRun } from './productivity.ts';
import { callForNextTicket } from './queue.ts';
import { VERIFICATIONS_TOPIC } from './verification.ts';

export interface FinishedRun {
  readonly id: string;
  readonly agentId: string;
  readonly ticketId: string | null;
  readonly status: RunStatus;
  readonly summary: string | null;
  readonly wakes: readonly WakeReason[];
  /** It did only its role's routine, so it has had no turn at a ticket or a message. */
  readonly idle: boolean;
}

async function releaseCheckout(change: Change, run: FinishedRun): Promise<void> {
  const freed = await change.db
    .updateTable('tickets')
    .set({ checkoutRunId: null })
    .where('checkoutRunId', '=', run.id)
    .returning('id')
    .execute();
  for (const { id } of freed)
    change.record('tickets.release', { subject: `ticket:${id}`, cause: `run:${run.id}` });
}

/** What follows from a run's end, in the transaction that ends it. A run that did nothing costs one query. */
export async function afterRun(change: Change, run: FinishedRun): Promise<void> {
  const { rows } = await sql<{ spent: boolean; holdsTicket: boolean }>`select
    exists (select from costs where run_id = ${run.id} and (amount > 0 or tokens > 0)) as spent,
    exists (select from tickets where checkout_run_id = ${run.id}) as holds_ticket`.execute(change.db);
  const { spent, holdsTicket } = rows[0]!;
  if (spent || holdsTicket || run.ticketId !== null) await lockCompany(change);

  if (holdsTicket) await releaseCheckout(change, run);
  const answeredBoard = !run.idle && (await answerBoardFor(change, run));
  if (spent) await judgeRun(change, run, answeredBoard);
  if (run.ticketId === null) return;

  const { status, runtime } = await change.db
    .selectFrom(['tickets', 'agents'])
    .select(['tickets.status', 'runtime'])
    .where((row) => row.and({ 'tickets.id': run.ticketId!, 'agents.id': run.agentId }))
    .executeTakeFirstOrThrow();
  if (status === 'verifying') await notify(change.db, VERIFICATIONS_TOPIC);
  // Any other run is retried, and the queue waits for that.
  const hadItsTurn =
    run.status === 'succeeded' ||
    (runtime.kind === 'process' && ['failed', 'timed_out'].includes(run.status));
  if (hadItsTurn && !run.idle) await callForNextTicket(change, run.agentId);
}
