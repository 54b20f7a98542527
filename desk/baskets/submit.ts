import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { ONE } from '#base/money/index.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { cashInput, clientId, id, requiredText, sizeInput } from '#core/actions/fields.ts';
import { clientIdReused, hashOfInput } from '#core/actions/idempotency.ts';
import { invalidField } from '#core/actions/validate.ts';
import { authoredBy } from '../authorship.ts';
import { requireDesk } from '../desks/desk.ts';
import { tellEngine } from '../engine/inbox.ts';
import { canOnDesk } from '../permissions.ts';
import { awaitVerdict, type Queued } from '../proposals/await-verdict.ts';
import { basketSchema, readBasket } from './basket.ts';
import { checkLegs, haveSameLegs, legInputs, spansVenues } from './legs.ts';

const newBasketSchema = z.strictObject({
  clientId,
  ...legInputs,
  size: sizeInput.describe('The most contracts to buy in each leg.'),
  unwindLossMax: cashInput.describe(
    'The most that selling back may lose when a leg is missing, fees included. Past it the basket stops and alerts.',
  ),
  reason: requiredText(2_000),
  ideaId: id.optional(),
});
type NewBasket = z.output<typeof newBasketSchema>;

async function ideaBehind(
  { db, companyId }: Context,
  { ideaId, legs }: NewBasket,
): Promise<{ strategy: string; ideaAt: Date } | undefined> {
  if (ideaId === undefined) return undefined;
  const idea = await db
    .selectFrom('basketIdeas')
    .select(['strategy', 'at', 'legs', 'shadow'])
    .where((row) => row.and({ companyId, id: ideaId }))
    .executeTakeFirst();
  if (!idea || !haveSameLegs(idea.legs, legs)) throw invalidField('ideaId', 'is not an idea with these legs');
  if (idea.shadow)
    throw new Refusal('conflict', `ideaId: ${idea.strategy} had this idea in shadow, so it cannot be traded`);
  return { strategy: idea.strategy, ideaAt: idea.at };
}

/** Stores the basket, unless it is a repeat. Either way it gives the one stored id. */
async function enqueue(context: Context, input: NewBasket): Promise<Queued> {
  const { companyId } = context;
  const inputHash = hashOfInput(input);
  const row = { ...authoredBy(context), ...input, ...(await ideaBehind(context, input)), inputHash };
  const added = await context.db.transaction().execute(async (db) => {
    const basket = await db
      .insertInto('baskets')
      .values({ ...row, legs: JSON.stringify(input.legs), sizeAsked: input.size })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (basket) await tellEngine({ db, companyId }, { kind: 'basket-proposed', basketId: basket.id });
    return basket;
  });
  if (added) return { id: added.id, isNew: true };

  const first = await context.db
    .selectFrom('baskets')
    .select(['id', 'inputHash'])
    .where((each) => each.and({ companyId, clientId: input.clientId }))
    .executeTakeFirstOrThrow(() => new Refusal('conflict', 'ideaId: this idea already has a basket'));
  if (first.inputHash !== inputHash) throw clientIdReused(input.clientId);
  return { id: first.id, isNew: false };
}

export const submitBasket = defineHandoff({
  name: 'baskets.submit',
  summary: "Propose purchases that only make sense together, and wait for the gate's verdict on them as one",
  route: 'POST /baskets',
  creates: true,
  access: canOnDesk.trade,
  input: newBasketSchema,
  output: basketSchema,
  async handler(context, input) {
    checkLegs(input);
    if (spansVenues(input.legs) && input.payout > ONE)
      throw invalidField('payout', 'may be at most 1 for a pair across venues');
    await requireDesk(context);
    return awaitVerdict(context, 'basket', () => enqueue(context, input), readBasket);
  },
});
