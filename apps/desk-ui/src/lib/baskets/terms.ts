import type { Approval, Basket } from '../api/types.ts';
import { labelOf } from '../format/words.ts';

export type RequestedBasket = Pick<Basket, 'size' | 'unwindLossMax' | 'payout'> & { worstLoss: string };

/** What a request allows, which is less than its basket asked for once a person has cut it. */
export const basketIn = ({ terms }: Approval): RequestedBasket => terms as RequestedBasket;

export const venueNameOf = (market: string): string => labelOf(market.split(':')[0] ?? '');

/** The profit if every leg fills at its worst price and together they pay what the basket says. */
export function leastProfitOf({ size, payout, worstLoss }: RequestedBasket): number {
  return Number(size) * Number(payout) - Number(worstLoss);
}

/** Each denial once, with the leg that it is about. */
export function describeDenials({ denials, legs }: Pick<Basket, 'denials' | 'legs'>): string {
  return denials
    .map(({ message, market }) => {
      const leg = legs.find((each) => each.market === market);
      return leg ? `${leg.marketTitle} (${venueNameOf(leg.market)}): ${message}` : message;
    })
    .join(' ');
}
