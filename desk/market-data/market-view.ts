import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import type { Price, Size } from '#base/money/index.ts';
import { cash, price, rate, requiredText, size, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { invalidField } from '#core/actions/validate.ts';
import { midOf, type Depth } from '#markets/book.ts';
import { marketStatuses, resultSources, type Market } from '#markets/market.ts';
import { venues } from '#markets/venues.ts';

export interface StoredTrade {
  readonly atMs: number;
  readonly price: Price;
  readonly size: Size;
}

export const marketId = requiredText(300).describe('`kalshi:<ticker>` or `polymarket:<condition id>`.');

const levels = z.array(z.tuple([price, size]).readonly()).readonly();
export const depthSchema = z
  .object({ bids: levels, asks: levels })
  .describe('`[price, size]` in YES terms, best first.');

export const marketSchema = z
  .object({
    id: z.string(),
    venue: z.enum(venues),
    title: z.string(),
    eventId: z.string(),
    category: z.string().optional(),
    status: z.enum(marketStatuses),
    bid: price.optional().describe('For YES. Left out while nobody bids.'),
    ask: price.optional(),
    closeAt: time.optional(),
    payout: price.nullable().describe('What YES paid, once it has settled.'),
    resultSource: z.enum(resultSources).nullable(),
    updatedAt: time,
  })
  .meta({ id: 'Market' });

export const marketDetailSchema = marketSchema
  .extend({
    rules: z.string().optional(),
    exclusive: z.boolean().describe('At most one market of its event can pay YES.'),
    grid: z.array(z.object({ start: price, end: price, step: price })).readonly(),
    minSize: size,
    sizeStep: size,
    fees: z.discriminatedUnion('formula', [
      z.object({ formula: z.literal('kalshi'), takerRate: rate, makerRate: rate, cashStep: cash }),
      z.object({ formula: z.literal('polymarket'), takerRate: rate, exponent: z.number() }),
    ]),
    depth: depthSchema,
    bookFault: z.string().nullable().describe('Why the book is unknown.'),
    trades: z.array(z.object({ at: time, price, size })).describe('The last few, newest first.'),
  })
  .meta({ id: 'MarketDetail' });

export type MarketDetail = z.output<typeof marketDetailSchema>;

export function viewOf({ terms, trades, ...row }: Selectable<Tables['markets']>): MarketDetail {
  return {
    ...terms,
    ...row,
    bid: row.depth.bids[0]?.[0],
    ask: row.depth.asks[0]?.[0],
    closeAt: terms.closeAtMs === undefined ? undefined : new Date(terms.closeAtMs),
    trades: trades.map((trade) => ({ ...trade, at: new Date(trade.atMs) })).toReversed(),
  };
}

export const termsIn = (view: MarketDetail): Market => ({ ...view, closeAtMs: view.closeAt?.getTime() });

export const midIn = ({ bids, asks }: Depth): Price | undefined => midOf(bids[0]?.[0], asks[0]?.[0]);

/** The desk's time and a market's mid, for stamping a signal or a forecast. Their author cannot choose either. */
export async function stampFor(
  { db, companyId }: InCompany,
  market: string,
): Promise<{ at: Date; mid: Price | null }> {
  const found = await db
    .selectFrom('markets')
    .innerJoin('desks', 'desks.companyId', 'markets.companyId')
    .select(['depth', 'clock', 'updatedAt'])
    .where('markets.companyId', '=', companyId)
    .where('id', '=', market)
    .executeTakeFirstOrThrow(() => invalidField('market', 'this desk has no such market'));
  return { at: found.clock ?? found.updatedAt, mid: midIn(found.depth) ?? null };
}
