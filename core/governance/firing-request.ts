import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import { clientId, id } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { readUnfiredAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { asAsked, askBoard, rationale } from '../approvals/ask-board.ts';
import { receiptOf, receiptSchema } from '../approvals/receipt.ts';
import { fireAgent } from './firing.ts';
import { isBelow, lockAsCaller, requireInLine } from './org-chart.ts';

export const firingRequest: ApprovalKind = {
  name: 'firing',
  levels: ['owner'],
  onApproved: (change, { id: approvalId, subjectId, requestedBy: asker, rationale: reason }) =>
    asAsked(async () => {
      const { name } = await readUnfiredAgent(change, subjectId);
      if (asker.kind === 'agent' && !(await isBelow(change, subjectId, asker.id!))) {
        throw new Refusal('conflict', `${name} no longer reports to ${asker.name}.`);
      }
      await fireAgent(change, subjectId, { reason: reason ?? '', cause: `approval:${approvalId}` });
    }),
};

export const proposeFiring = defineCommand({
  name: 'agents.proposeFiring',
  summary: 'Ask the board to fire an agent below you, with no successor',
  route: 'POST /requests/firing',
  creates: true,
  access: can.leadStaff,
  tool: true,
  subject: 'approval',
  input: z.strictObject({ agentId: id, rationale, clientId: clientId.optional() }),
  output: receiptSchema,
  async handler(change, input) {
    await lockAsCaller(change);
    const agent = await readUnfiredAgent(change, input.agentId);
    await requireInLine(change, agent);
    const request = await askBoard(change, {
      kind: firingRequest.name,
      subjectId: agent.id,
      summary: `Fire ${agent.name}`,
      terms: { agentId: agent.id },
      rationale: input.rationale,
    });
    return receiptOf(request);
  },
});
