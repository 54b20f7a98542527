import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import type { Caller } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, requiredText } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import type { Agent } from '../agents/agent.ts';
import { readAgent, readUnfiredAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { askBoard } from '../approvals/ask-board.ts';
import { lockCompany } from '../companies/company.ts';
import { dismissCandidate, replaceAgent } from '../governance/firing.ts';
import { describeComparison } from './comparison.ts';
import { requireAuthority } from './review.ts';
import { readSuccession, successionSchema, type Succession } from './succession.ts';

const viewOf = ({ id: agentId, name, jobDescription, runtime }: Agent): object => ({
  id: agentId,
  name,
  jobDescription,
  runtime,
});

/** All that approving would do. */
async function swapOf(change: Change, successorId: string): Promise<Record<string, unknown>> {
  const successor = await readUnfiredAgent(change, successorId);
  const incumbent = await readUnfiredAgent(change, successor.succeedsId!);
  const part = change.core.registry.roles.get(incumbent.role)?.succession;
  const effects = (await part?.effects(change, incumbent, successor)) ?? [];
  return { incumbent: viewOf(incumbent), successor: viewOf(successor), effects };
}

export const swapApproval: ApprovalKind = {
  name: 'swap',
  levels: ['owner'],
  async onApproved(change, { id: approvalId, subjectId, terms }) {
    await lockCompany(change);
    const now = await swapOf(change, subjectId);
    if (Object.entries(now).some(([part, value]) => !isDeepStrictEqual(value, terms[part]))) {
      throw new Refusal(
        'conflict',
        'One of the two agents, or what the swap would hand over, has changed since this was asked. Reject it.',
      );
    }
    const { succeedsId, name } = await readAgent(change, subjectId);
    const reason = `${name} did better in shadow.`;
    await replaceAgent(change, succeedsId!, subjectId, { reason, cause: `approval:${approvalId}` });
  },
  async onRefused(change, { id: approvalId, subjectId, status, reason }) {
    if (status !== 'rejected') return;
    await lockCompany(change);
    const grounds = { reason: `The board rejected the swap: ${reason}`, cause: `approval:${approvalId}` };
    await dismissCandidate(change, subjectId, grounds);
  },
};

async function lockShadow(change: Change<Caller>, successionId: string): Promise<Succession> {
  await lockCompany(change);
  const succession = await readSuccession(change, successionId);
  await requireAuthority(change, await readAgent(change, succession.incumbentId));
  if (succession.status !== 'shadow') throw new Refusal('conflict', 'This shadow is over.');
  return succession;
}

export const askToSwap = defineCommand({
  name: 'successions.askToSwap',
  summary:
    "Ask the board to give a successor its incumbent's post. Refused unless the comparison is `better`",
  route: 'POST /successions/:id/swap-request',
  tool: true,
  access: can.leadStaff,
  subject: 'succession',
  input: z.strictObject({ id }),
  output: successionSchema,
  async handler(change, input) {
    const succession = await lockShadow(change, input.id);
    const { incumbentId, successorId, grounds, diagnosis } = succession;
    const comparison = succession.comparison!;
    const [incumbent, successor] = [
      await readAgent(change, incumbentId),
      await readAgent(change, successorId),
    ];
    if (comparison.verdict !== 'better') {
      const evidence = describeComparison(comparison);
      throw new Refusal('conflict', `The records do not show that ${successor.name} is better. ${evidence}`);
    }
    const approval = await askBoard(change, {
      kind: swapApproval.name,
      subjectId: successorId,
      summary: `Replace ${incumbent.name} with ${successor.name}`,
      terms: { ...(await swapOf(change, successorId)), grounds, comparison },
      rationale: diagnosis,
    });
    return { ...succession, approvalId: approval.id };
  },
});

export const endSuccession = defineCommand({
  name: 'successions.end',
  summary: 'Dismiss a successor in shadow, and keep the incumbent',
  route: 'POST /successions/:id/end',
  tool: true,
  access: can.leadStaff,
  subject: 'succession',
  input: z.strictObject({ id, reason: requiredText(2_000) }),
  output: successionSchema,
  async handler(change, input) {
    const { successorId } = await lockShadow(change, input.id);
    await dismissCandidate(change, successorId, { reason: input.reason });
    return readSuccession(change, input.id);
  },
});
