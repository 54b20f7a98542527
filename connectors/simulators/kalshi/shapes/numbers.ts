import { decimalText, divide, type Micros, PENNY } from '../../common/decimal.ts';

export function dollars(value: Micros): string {
  return decimalText(value, 4);
}

/** Costs and fees come with all six places. */
export function money(value: Micros): string {
  return decimalText(value, 6);
}

export function contracts(value: Micros): string {
  return decimalText(value, 2);
}

export function cents(value: Micros): number {
  return Number(divide(value, PENNY, 'down'));
}

export function seconds(atMs: number): number {
  return Math.floor(atMs / 1_000);
}

/** Trailing zeros are dropped, so the length of the fraction varies as it does at Kalshi. */
export function time(atMs: number): string {
  return new Date(atMs).toISOString().replace(/\.?0*Z$/, 'Z');
}
