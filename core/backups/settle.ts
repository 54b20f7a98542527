import { makeChange, type Change } from '../actions/change.ts';
import { systemActor } from '../actions/actor.ts';
import { canCost } from '../agents/runtime.ts';
import { pauseAgent } from '../agents/staff.ts';
import { withdrawRestoredRequests } from '../approvals/requests.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { RESTORE_ACTION, retireCheckpointsInGaps, type Gap } from '../audit/gaps.ts';
import type { Core } from '../core.ts';

/** What a distribution must make safe in a company that has come back from a backup. */
export interface RestoreStep {
  readonly name: string;
  readonly settle: (change: Change, gap: Gap) => Promise<void>;
}

async function settleCompany(change: Change, gap: Gap): Promise<void> {
  const { db, companyId, core } = change;
  change.record(RESTORE_ACTION, { subject: `restore:${gap.id}`, data: gap });
  await withdrawRestoredRequests(change);
  // What they spent in the gap is forgotten, so their budgets would let them spend it again.
  const agents = await db
    .selectFrom('agents')
    .select(['id', 'runtime'])
    .where((row) => row.and({ companyId, status: 'active' }))
    .execute();
  for (const { id } of agents.filter(({ runtime }) => canCost(runtime))) {
    await pauseAgent(change, id, 'restore');
    change.record('agents.pause', { subject: `agent:${id}`, cause: `restore:${gap.id}` });
  }
  for (const step of core.registry.restoreSteps.values()) await step.settle(change, gap);
}

/** Keeps a restored database from acting again on what was used up after its backup. Does nothing at any other start. */
export async function settleRestores(core: Core): Promise<void> {
  await retireCheckpointsInGaps(core);
  await makeChange(core, INSTANCE_CHAIN, systemActor('Restore'), async (change) => {
    const { db } = change;
    const restores = await db
      .updateTable('restores')
      .set({ settled: true })
      .where('settled', '=', false)
      .returning('gap')
      .execute();
    for (const { gap } of restores) {
      change.record(RESTORE_ACTION, { subject: `restore:${gap.id}`, data: gap });
      await db.updateTable('apiTokens').set({ confirmed: false }).execute();
      // The sweeper ends them as lost.
      await db
        .updateTable('runs')
        .set({ tokenHash: null, leaseUntil: new Date(0) })
        .where('status', '=', 'running')
        .execute();
      for (const { id } of await db.selectFrom('companies').select('id').execute())
        await settleCompany(change.within(id), gap);
    }
  });
}
