import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { clientId } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { asAsked, askBoard, rationale } from '../approvals/ask-board.ts';
import { receiptOf, receiptSchema } from '../approvals/receipt.ts';
import { checkActive, checkGoal, createGoal, goalSchema, newGoalSchema, type NewGoal } from './goal.ts';

const termsSchema = z.object({ goals: z.array(newGoalSchema).min(1).max(10) });

async function checkGoals(change: Change, goals: readonly NewGoal[]): Promise<void> {
  for (const [index, goal] of goals.entries()) {
    try {
      await checkGoal(change, goal);
      await checkActive(change, 'parentId', goal.parentId);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.code, `goals[${index}].${error.message}`) : error;
    }
  }
}

export const goalsRequest: ApprovalKind = {
  name: 'goals',
  levels: ['owner'],
  onApproved: (change, { id, terms }) =>
    asAsked(async () => {
      const { goals } = termsSchema.parse(terms);
      await checkGoals(change, goals);
      for (const proposed of goals) {
        const goal = await createGoal(change, proposed);
        change.record('goals.create', {
          subject: `goal:${goal.id}`,
          data: z.encode(goalSchema, { ...goal, progress: null }),
          cause: `approval:${id}`,
        });
      }
    }),
};

export const proposeGoals = defineCommand({
  name: 'goals.propose',
  summary: 'Ask the board to set up to ten goals',
  route: 'POST /requests/goals',
  creates: true,
  access: can.writeGoals,
  tool: true,
  subject: 'approval',
  input: z.strictObject({ ...termsSchema.shape, rationale, clientId: clientId.optional() }),
  output: receiptSchema,
  async handler(change, { goals, ...input }) {
    await checkGoals(change, goals);
    const request = await askBoard(change, {
      kind: goalsRequest.name,
      summary: goals.length === 1 ? `Set the goal "${goals[0]!.title}"` : `Set ${goals.length} goals`,
      terms: z.encode(termsSchema, { goals }),
      rationale: input.rationale,
    });
    return receiptOf(request);
  },
});
