import type { Desk } from '../api/types.ts';

type LimitName = keyof Desk['limits'];

export function limitInDollars({ bankroll, limits }: Desk, name: LimitName): number {
  return Number(bankroll) * Number(limits[name]);
}
