import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import type { Size } from '#base/money/index.ts';
import { cash, id, size } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import type { Outcome } from '#markets/order.ts';
import { costOfPart, hedgedOf, progressOf, unwindLossOf } from '#strategies/baskets/progress.ts';
import { authoredFields } from '../authorship.ts';
import { depthSchema } from '../market-data/market-view.ts';
import { reasonSchema, verdictSchema } from '../proposals/proposal.ts';
import { legSchema, legTitlesOf, titled } from './legs.ts';

export const basketStatus = z.enum([
  'queued',
  'awaiting_approval',
  'denied',
  'working',
  'complete',
  'unwound',
  'missed',
  'stopped',
]);
export type BasketStatus = z.output<typeof basketStatus>;

export const basketVerdictSchema = verdictSchema
  .omit({ depth: true, reduces: true })
  .extend({ depths: z.array(depthSchema).describe('One for each leg.') })
  .meta({ id: 'BasketVerdict' });

/** In wire form, since the audit trail holds the same text. */
export type StoredBasketVerdict = z.input<typeof basketVerdictSchema>;

/** All that an approval covers. */
export const basketTermsSchema = z.object({
  legs: z.array(legSchema),
  size: size.describe('The most contracts bought in each leg.'),
  payout: cash,
  unwindLossMax: cash,
});

export const basketSchema = basketTermsSchema
  .extend({
    ...authoredFields,
    legs: z.array(
      legSchema.extend({
        marketTitle: z.string(),
        filled: size.describe('Bought less sold back, provisional fills included.'),
        cost: cash.describe('Of those that are confirmed, with fees.'),
      }),
    ),
    clientId: z.string(),
    sizeAsked: size.describe('More than `size` when a person approved only a part.'),
    reason: z.string(),
    ideaId: id.nullable(),
    strategy: z.string().nullable(),
    status: basketStatus,
    statusReason: z.string().nullable(),
    alert: z.string().nullable().describe('Names what is unhedged, when a person must act.'),
    hedged: size.describe('The contracts that every leg has.'),
    unwindLoss: cash.describe('What selling back has lost so far.'),
    denials: z.array(reasonSchema),
    verdicts: z
      .array(basketVerdictSchema)
      .describe('Oldest first. An approved basket is judged a second time.'),
    approvalId: id.optional(),
  })
  .meta({ id: 'Basket' });

export type Basket = z.output<typeof basketSchema>;
export type BasketRow = Selectable<Tables['baskets']>;

/** The contracts of an outcome that the basket's other legs hedge, or are about to. What it stopped with unhedged is not among them. */
export function heldAsLeg(
  { legs, status, progress }: Pick<BasketRow, 'legs' | 'status' | 'progress'>,
  market: string,
  outcome: Outcome,
): Size {
  const own = progress[legs.findIndex((leg) => leg.market === market && leg.outcome === outcome)];
  if (!own) return 0;
  return status === 'working' ? own.matched : hedgedOf(progress);
}

export const basketTitles = legTitlesOf('baskets');

export function basketOf(row: BasketRow & { titles: (string | null)[] }): Basket {
  const progress = row.legs.map((_, index) => row.progress[index] ?? progressOf([]));
  return {
    ...row,
    legs: titled(row.legs, row.titles).map((leg, index) => {
      const own = progress[index]!;
      return { ...leg, filled: own.matched, cost: costOfPart(own, own.bought - own.sold) };
    }),
    hedged: hedgedOf(progress),
    unwindLoss: unwindLossOf(progress),
    verdicts: row.verdicts.map((verdict) => basketVerdictSchema.parse(verdict)),
    approvalId: row.approvalId ?? undefined,
  };
}

export async function readBasket({ db, companyId }: InCompany, basket: { id: string }): Promise<Basket> {
  const row = await db
    .selectFrom('baskets')
    .selectAll()
    .select(basketTitles)
    .where((each) => each.and({ companyId, id: basket.id }))
    .executeTakeFirstOrThrow(notFound('basket'));
  return basketOf(row);
}
