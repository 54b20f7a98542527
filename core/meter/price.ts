import { divide, type Cash } from '#base/money/index.ts';
import { noUsage, tokensIn, type Usage } from '../budgets/cost.ts';

/** Millionths of a dollar for a million tokens of each kind. */
export type Rates = Record<keyof Usage, Cash>;

export interface Price {
  readonly rates: Rates;
  /** A call whose input is above a tier's count pays that tier's rates for all its tokens. Lowest first. */
  readonly tiers: readonly (Rates & { readonly above: number })[];
  readonly source: 'table' | 'override';
}

const MILLION = 1_000_000n;
export const tokenKinds = Object.keys(noUsage) as (keyof Usage)[];

const ratesAt = ({ rates, tiers }: Price, inputTokens: number): Rates =>
  tiers.findLast(({ above }) => inputTokens > above) ?? rates;

/** Rounded up, once, so a call that is not free never costs nothing. */
export function costOf(usage: Usage, price: Price): Cash {
  const rates = ratesAt(price, tokensIn(usage) - usage.output);
  const total = tokenKinds.reduce((sum, kind) => sum + BigInt(usage[kind]) * BigInt(rates[kind]), 0n);
  return divide(total, MILLION, 'up');
}

/** What is known of a call's input before it is made. */
export interface InputBound {
  readonly tokensMax: number;
  readonly cachesForAnHour: boolean;
}

/** The most that a call can cost, by its output cap. */
export interface WorstCase {
  readonly inputTokens: number;
  costWith(outputTokens: number): Cash;
  /** The highest output cap that keeps it within an amount. Negative when the input alone does not fit. */
  outputWithin(amount: Cash): number;
}

export function worstCaseOf({ tokensMax, cachesForAnHour }: InputBound, price: Price): WorstCase {
  const possible = [price.rates, ...price.tiers.filter(({ above }) => tokensMax > above)];
  const dearest = (kinds: (keyof Usage)[]): bigint =>
    BigInt(Math.max(...possible.flatMap((rates) => kinds.map((kind) => rates[kind]))));
  const inputKinds = tokenKinds.filter(
    (kind) => kind !== 'output' && (cachesForAnHour || kind !== 'cacheWriteHour'),
  );
  const input = BigInt(tokensMax) * dearest(inputKinds);
  const outputRate = dearest(['output']);
  return {
    inputTokens: tokensMax,
    costWith: (outputTokens) => divide(input + BigInt(outputTokens) * outputRate, MILLION, 'up'),
    outputWithin(amount) {
      const left = BigInt(amount) * MILLION - input;
      if (left < 0n) return -1;
      return outputRate === 0n ? Infinity : Number(left / outputRate);
    },
  };
}

/** Whether any token, in a call of any length, costs more. */
export function costsMore(price: Price, than: Price): boolean {
  const lengths = [0, ...[...price.tiers, ...than.tiers].map(({ above }) => above + 1)];
  return lengths.some((length) =>
    tokenKinds.some((kind) => ratesAt(price, length)[kind] > ratesAt(than, length)[kind]),
  );
}
