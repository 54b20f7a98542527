import { z } from 'zod';
import { gather } from '#base/database/gather.ts';
import { Refusal } from '#base/errors.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { clientId, id, priceInput, requiredText, sizeInput, time } from '#core/actions/fields.ts';
import { clientIdReused, hashOfInput } from '#core/actions/idempotency.ts';

import { invalidField } from '#core/actions/validate.ts';
import { orderTypes, outcomes, rests, sides } from '#markets/order.ts';
import { authoredBy } from '../authorship.ts';
import { requireDesk } from '../desks/desk.ts';
import { ringEngine } from '../engine/inbox.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { awaitVerdict, type Queued } from './await-verdict.ts';
import { proposalSchema, readProposal } from './proposal.ts';

const newProposalSchema = z.strictObject({
  clientId,
  market: marketId,
  outcome: z.enum(outcomes),
  side: z.enum(sides),
  price: priceInput.describe("The worst price that is acceptable, in the outcome's own terms."),
  size: sizeInput,
  type: z
    .enum(orderTypes)
    .default('ioc')
    .describe('Immediate-or-cancel, fill-or-kill, resting, or resting only.'),
  expiresAt: time
    .refine((at) => at.getTime() > 0 && at.getUTCFullYear() < 3000, 'must be in the years 1970 to 2999')
    .optional()
    .describe("For a resting order, on the desk's clock."),
  reason: requiredText(2_000),
  forecastId: id.optional(),
});

async function forecastBehind(
  { db, companyId }: Context,
  { forecastId, market }: z.output<typeof newProposalSchema>,
): Promise<{ strategy: string; forecastAt: Date } | undefined> {
  if (forecastId === undefined) return undefined;
  const { shadow, ...forecast } = await db
    .selectFrom('forecasts')
    .select(['strategy', 'at as forecastAt', 'shadow'])
    .where((row) => row.and({ companyId, market, id: forecastId }))
    .executeTakeFirstOrThrow(() => invalidField('forecastId', "is not one of this market's forecasts"));
  if (shadow)
    throw new Refusal(
      'conflict',
      `forecastId: ${forecast.strategy} made this forecast in shadow, so it cannot be traded`,
    );
  return forecast;
}

/** Stores the proposal, unless it is a repeat. Either way it gives the one stored id. */
async function enqueue(context: Context, input: z.output<typeof newProposalSchema>): Promise<Queued> {
  const { db, companyId } = context;
  const inputHash = hashOfInput(input);
  const forecast = await forecastBehind(context, input);
  const row = { ...authoredBy(context), ...input, ...forecast, inputHash };
  const added = await gather(db, `proposing ${companyId}`, row, (rows) =>
    db
      .insertInto('proposals')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .returning(['id', ringEngine(companyId).as('rung')])
      .execute(),
  );
  if (added.some((each) => each.id === row.id)) return { id: row.id, isNew: true };

  const first = await db
    .selectFrom('proposals')
    .select(['id', 'inputHash'])
    .where((row) => row.and({ companyId, clientId: input.clientId }))
    .executeTakeFirstOrThrow(
      () => new Refusal('conflict', 'forecastId: this forecast already has a proposal'),
    );
  if (first.inputHash !== inputHash) throw clientIdReused(input.clientId);
  return { id: first.id, isNew: false };
}

export const submitProposal = defineHandoff({
  name: 'proposals.submit',
  summary: "Propose an order, and wait for the gate's verdict. This is the only way to an order",
  route: 'POST /proposals',
  creates: true,
  access: canOnDesk.trade,
  input: newProposalSchema,
  output: proposalSchema,
  async handler(context, input) {
    if (rests(input.type) !== (input.expiresAt !== undefined)) {
      throw invalidField(
        'expiresAt',
        rests(input.type) ? 'is required for a resting order' : 'is only for a resting order',
      );
    }
    await requireDesk(context);

    return awaitVerdict(context, 'proposal', () => enqueue(context, input), readProposal);
  },
});
