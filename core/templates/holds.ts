import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { isInPerson } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Agent } from '../agents/agent.ts';
import type { Runtime } from '../agents/runtime.ts';
import { readUnfiredAgent, resumeAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { grantOf } from '../governance/checks.ts';
import { checkModel } from '../meter/models.ts';
import type { Hold } from './template.ts';

const KIND = 'import';
const LIFE_MS = 30 * 86_400_000;
export const AGENTS = 'agents';

interface Terms extends Pick<Hold, 'shown' | 'held'> {
  readonly section: string;
}

const isSameGrant = (held: unknown, runtime: Runtime): boolean =>
  isDeepStrictEqual(grantOf(held as Runtime), grantOf(runtime));

const operatorOnly = (): Refusal =>
  new Refusal('forbidden', "This came from a template, and only the instance's operator may turn it on.");

export async function askToRelease(
  change: Change,
  section: string,
  { summary, ...hold }: Hold,
  subjectId = newId(),
): Promise<void> {
  await requestApproval(change, {
    kind: KIND,
    subjectId,
    summary,
    terms: { section, ...hold },
    lifeMs: LIFE_MS,
  });
}

export async function heldIn({ db, companyId }: InCompany, section: string): Promise<unknown[]> {
  const waiting = await db
    .selectFrom('approvals')
    .select('terms')
    .where((row) => row.and({ companyId, kind: KIND, status: 'pending' }))
    .orderBy('id')
    .execute();
  return waiting.filter(({ terms }) => terms.section === section).map(({ terms }) => terms.held);
}

/** A copy of a company must not free what the operator never approved in it. */
export async function copyAgentHolds(
  change: Change,
  fromId: string,
  copies: readonly Agent[],
): Promise<void> {
  const holds = await change.db
    .selectFrom('approvals')
    .select(['summary', 'terms'])
    .where((row) => row.and({ companyId: fromId, kind: KIND }))
    .where('status', 'in', ['pending', 'rejected', 'expired'])
    .execute();
  for (const { id, runtime } of copies) {
    const hold = holds.find(({ terms }) => terms.section === AGENTS && isSameGrant(terms.held, runtime));
    if (hold)
      await askToRelease(
        change,
        AGENTS,
        { summary: hold.summary, shown: String(hold.terms.shown), held: runtime },
        id,
      );
  }
}

/** To resume such an agent is to approve it, so that too is the operator's, until it has been given another runtime. */
export async function checkReleased(change: Change, { id, runtime }: Agent): Promise<void> {
  const { db, companyId, actor } = change;
  const hold = await db
    .selectFrom('approvals')
    .select('terms')
    .where((row) => row.and({ companyId, kind: KIND, subjectId: id }))
    .where('status', '!=', 'approved')
    .where((row) => row.not(row.exists(row.selectFrom('runs').select('id').where('agentId', '=', id))))
    .executeTakeFirst();
  if (!hold) return;
  if (isSameGrant(hold.terms.held, runtime) && !(isInPerson(actor) && actor.operator)) throw operatorOnly();
  await voidApprovals(change, KIND, [id], `${actor.name} resumed it.`);
}

export const importApproval: ApprovalKind = {
  name: KIND,
  levels: ['owner'],
  outlivesRestore: true,
  async onApproved(change, { id, subjectId, terms }) {
    if (!change.actor.operator) throw operatorOnly();
    const { section, held } = terms as unknown as Terms;
    if (section !== AGENTS) return change.core.registry.templateSections.get(section)!.release!(change, held);

    const { name, runtime, status } = await readUnfiredAgent(change, subjectId);
    if (!isDeepStrictEqual(runtime, held))
      throw new Refusal('conflict', `${name} has another runtime now. Reject this request.`);
    if (status !== 'paused') return;
    await checkModel(change, runtime);
    await resumeAgent(change, subjectId);
    change.record('agents.resume', { subject: `agent:${subjectId}`, cause: `approval:${id}` });
    await enforceBudgets(change);
  },
};
