import { sql, type AliasedRawBuilder } from 'kysely';
import { z } from 'zod';
import { formatSize, ONE, type Size } from '#base/money/index.ts';
import { cash, price, priceInput } from '#core/actions/fields.ts';
import { invalidField } from '#core/actions/validate.ts';
import { outcomes } from '#markets/order.ts';
import { venueOf } from '#markets/venues.ts';
import { BASKET_LEGS_MAX } from '#strategies/pricing/answer.ts';
import { marketId } from '../market-data/market-view.ts';
import type { StoredLeg } from './tables.ts';

const COUNT_ERROR = `must be a list of 2 to ${BASKET_LEGS_MAX} legs`;

/** What an idea and a proposed basket both state. */
export const legInputs = {
  legs: z
    .array(
      z.strictObject({
        market: marketId,
        outcome: z.enum(outcomes),
        price: priceInput.describe("The worst price to pay, in the outcome's own terms."),
      }),
    )
    .min(2, COUNT_ERROR)
    .max(BASKET_LEGS_MAX, COUNT_ERROR),
  payout: cash
    .refine((amount) => amount > 0, 'must be above 0')
    .prefault('1')
    .describe('The least that one contract of every leg pays together.'),
};

export const legSchema = z.object({ market: z.string(), outcome: z.enum(outcomes), price });

export function checkLegs({ legs, payout }: { legs: readonly StoredLeg[]; payout: number }): void {
  if (new Set(legs.map(({ market }) => market)).size < legs.length)
    throw invalidField('legs', 'each leg needs a market of its own');
  if (payout > legs.length * ONE) throw invalidField('payout', 'may be at most a dollar for each leg');
}

export const spansVenues = (legs: readonly StoredLeg[]): boolean =>
  new Set(legs.map(({ market }) => venueOf(market))).size > 1;

/** Whether two lists buy the same outcomes, at any prices and in any order. */
export function haveSameLegs(one: readonly StoredLeg[], other: readonly StoredLeg[]): boolean {
  const isInOther = (leg: StoredLeg): boolean =>
    other.some(({ market, outcome }) => market === leg.market && outcome === leg.outcome);
  return one.length === other.length && one.every(isInOther);
}

/** Selects the titles of a row's legs by market, so that a list reads without a request for each leg. */
export function legTitlesOf(table: string): AliasedRawBuilder<(string | null)[], 'titles'> {
  return sql<(string | null)[]>`array(
    select terms ->> 'title'
    from jsonb_array_elements(${sql.ref(`${table}.legs`)}) with ordinality as legs (leg, place)
    left join markets on markets.company_id = ${sql.ref(`${table}.companyId`)} and markets.id = leg ->> 'market'
    order by place
  )`.as('titles');
}

export function titled(
  legs: readonly StoredLeg[],
  titles: readonly (string | null)[],
): (StoredLeg & { marketTitle: string })[] {
  return legs.map((leg, index) => ({ ...leg, marketTitle: titles[index] ?? leg.market }));
}

/** Such as `Buy 400 of each of 2 legs: Will the Fed cut?`. */
export function describeBasket(size: Size, legs: readonly unknown[], title: string): string {
  return `Buy ${formatSize(size)} of each of ${legs.length} legs: ${title}`;
}
