import { randomUUID } from 'node:crypto';
import type { Api } from '#testing/api.ts';

/** YES at Kalshi for up to 42¢, and NO at Polymarket for up to 55¢. */
export const legsIn = (kalshi: string, polymarket: string) => [
  { market: kalshi, outcome: 'yes', price: '0.42' },
  { market: polymarket, outcome: 'no', price: '0.55' },
];

export const basket = (legs: object[], size: number, changes: object = {}) => ({
  ...{ clientId: randomUUID(), legs, size: String(size), reason: 'A test.' },
  unwindLossMax: String(size / 10),
  ...changes,
});

/** A basket's orders, oldest first. */
export async function ordersOf(company: Api, { id }: { id: string }): Promise<string[]> {
  return (await company.list(`/orders?basketId=${id}`))
    .map(({ side, filled, size, market }) => `${side} ${filled} of ${size} at ${market.split(':')[0]}`)
    .toReversed();
}

export const holdingsOf = async (company: Api): Promise<string[]> =>
  (await company.get('/portfolio')).positions.map(({ size, outcome }) => `${size} ${outcome}`).sort();
