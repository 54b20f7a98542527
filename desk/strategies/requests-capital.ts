import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { describeCash } from '#base/money/index.ts';
import { defineCommand } from '#core/actions/action.ts';
import { cash, cashInput } from '#core/actions/fields.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { approvalSchema, type ApprovalKind } from '#core/approvals/approval.ts';
import { askBoard, rationale } from '#core/approvals/ask-board.ts';
import { lockDesk } from '../desks/desk.ts';
import { checkCapital, fundStrategy } from './capital.ts';
import { strategyName } from './manifest.ts';
import { showStrategy } from './view.ts';

const termsSchema = z.object({
  changes: z.array(z.object({ name: z.string(), version: z.string(), from: cash, to: cash })),
});

export const capitalApproval: ApprovalKind = {
  name: 'capital',
  levels: ['owner'],
  async onApproved(change, approval) {
    await lockDesk(change);
    for (const { name, version, from, to } of termsSchema.parse(approval.terms).changes) {
      if ((await showStrategy(change, name)).capital !== from)
        throw new Refusal(
          'conflict',
          `The capital of "${name}" has changed since this was asked. Reject this request.`,
        );
      await fundStrategy(change, { name, capital: to, version });
      change.record('strategies.setCapital', {
        subject: `strategy:${name}`,
        data: { name, capital: z.encode(cash, to) },
        cause: `approval:${approval.id}`,
      });
    }
  },
};

export const askCapital = defineCommand({
  name: 'strategies.askCapital',
  summary: 'Ask the board to share capital anew among strategies. Those left out keep theirs',
  route: 'POST /capital-requests',
  creates: true,
  access: can.leadStaff,
  subject: 'approval',
  input: z.strictObject({
    shares: z
      .array(
        z.strictObject({
          name: strategyName,
          capital: cashInput.describe('The most at risk. "0" for shadow.'),
        }),
      )
      .max(100)
      .refine(
        (all) => new Set(all.map(({ name }) => name)).size === all.length,
        'must name each strategy once',
      ),
    rationale,
  }),
  output: approvalSchema,
  async handler(change, input) {
    const changes: z.output<typeof termsSchema>['changes'] = [];
    for (const [index, { name, capital }] of input.shares.entries()) {
      const { version, capital: from } = await showStrategy(change, name);
      await checkCapital(change, `shares[${index}].capital`, capital);
      if (capital !== from) changes.push({ name, version, from, to: capital });
    }
    const [first, ...others] = changes;
    if (!first) throw invalidField('shares', 'would change nothing');
    return askBoard(change, {
      kind: capitalApproval.name,
      subjectId: change.companyId,
      summary:
        others.length > 0
          ? `Share capital anew among ${changes.length} strategies`
          : `Set the capital of ${first.name} to ${describeCash(first.to)}`,
      terms: z.encode(termsSchema, { changes }),
      rationale: input.rationale,
    });
  },
});
