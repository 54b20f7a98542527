import { z } from 'zod';
import { defineCommand } from '../actions/action.ts';
import { clientId, id, requiredText } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import type { Permission } from '../actions/permissions.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { askBoard, rationale } from '../approvals/ask-board.ts';
import { receiptOf, receiptSchema } from '../approvals/receipt.ts';

export const askTheBoard = { name: 'approvals.ask', levels: [], agents: 'all' } as const satisfies Permission;

/** It grants nothing: the asker only learns the answer. */
export const confirmation: ApprovalKind = {
  name: 'confirmation',
  levels: ['owner'],
  onApproved: () => Promise.resolve(),
};

export const askToConfirm = defineCommand({
  name: 'approvals.ask',
  summary: 'Put a yes-or-no question to the board. A yes wakes you, and grants no new power',
  route: 'POST /requests/confirmation',
  creates: true,
  access: askTheBoard,
  tool: true,
  subject: 'approval',
  input: z.strictObject({
    question: requiredText(300),
    rationale,
    ticketId: id.optional(),
    clientId: clientId.optional(),
  }),
  output: receiptSchema,
  async handler(change, { question, ticketId = null, ...input }) {
    await checkReference(change, 'ticketId', 'tickets', ticketId);
    const request = { summary: `Confirm: ${question}`, terms: { question, ticketId } };
    return receiptOf(
      await askBoard(change, { kind: confirmation.name, ...request, rationale: input.rationale }),
    );
  },
});
