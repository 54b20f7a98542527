import { dollars } from '../format/numbers.ts';

export const units = ['dollars', 'tokens'] as const;
export type Unit = (typeof units)[number];

/** Most model calls cost less than a cent, and must not read as nothing. */
export function smallDollars(amount: string | number): string {
  const value = Number(amount);
  return value > 0 && value < 0.1 ? `$${value.toFixed(6).replace(/0{1,4}$/, '')}` : dollars(value);
}

export const amountIn = (unit: Unit, amount: string | number): string =>
  unit === 'dollars' ? smallDollars(amount) : Number(amount).toLocaleString('en-US');
