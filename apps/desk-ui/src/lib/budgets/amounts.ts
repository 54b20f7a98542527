import { dollars, exactDollars, quantity, type Amount } from '../format/numbers.ts';

export const units = ['dollars', 'tokens'] as const;
export type Unit = (typeof units)[number];

/** Many model calls cost less than a cent, and must not read as nothing. */
export const smallDollars = (amount: Amount): string =>
  (Number(amount) < 0.01 ? exactDollars : dollars)(amount);

export const amountIn = (unit: Unit, amount: Amount): string =>
  (unit === 'dollars' ? smallDollars : quantity)(amount);
