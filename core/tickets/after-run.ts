import type { Change } from '../actions/change.ts';
import type { RunStatus, WakeReason } from '../runs/run.ts';

export interface FinishedRun {
  readonly id: string;
  readonly agentId: string;
  readonly ticketId: string | null;
  readonly status: RunStatus;
  readonly summary: string | null;
  readonly wakes: readonly WakeReason[];
  readonly startedAt: Date;
}

/** What follows from a run's end, in the transaction that ends it. */
export async function afterRun(change: Change, run: FinishedRun): Promise<void> {
  const freed = await change.db
    .updateTable('tickets')
    .set({ checkoutRunId: null })
    .where('checkoutRunId', '=', run.id)
    .returning('id')
    .execute();
  for (const { id } of freed)
    change.record('tickets.release', { subject: `ticket:${id}`, cause: `run:${run.id}` });
}
