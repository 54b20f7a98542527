import type { Usage } from './exchange.ts';

/** Dollars for a million tokens, to six decimals. */
export interface Prices {
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export const DEFAULT_PRICES: Prices = { input: 3, cacheRead: 0.3, cacheWrite: 3.75, output: 15 };

export interface Tally extends Usage {
  readonly calls: number;
  /** Of all kinds. */
  readonly tokens: number;
  /** Each call is rounded up to a whole micro-dollar. */
  readonly micros: bigint;
}

const MILLION = 1_000_000n;

/** Shares no code with the meter, whose books it is there to check. */
export function microsOf(usage: Usage, prices: Prices): bigint {
  const picos = (tokens: number, price: number): bigint => BigInt(tokens) * BigInt(Math.round(price * 1e6));
  const total =
    picos(usage.inputTokens, prices.input) +
    picos(usage.cacheReadTokens, prices.cacheRead) +
    picos(usage.cacheWriteTokens, prices.cacheWrite) +
    picos(usage.outputTokens, prices.output);
  return (total + MILLION - 1n) / MILLION;
}

export interface Charge {
  readonly usage: Usage;
  readonly micros: bigint;
}

export function tallyOf(charges: readonly Charge[]): Tally {
  const sum = (kind: keyof Usage): number => charges.reduce((total, { usage }) => total + usage[kind], 0);
  return {
    calls: charges.length,
    inputTokens: sum('inputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    outputTokens: sum('outputTokens'),
    reasoningTokens: sum('reasoningTokens'),
    tokens: sum('inputTokens') + sum('cacheReadTokens') + sum('cacheWriteTokens') + sum('outputTokens'),
    micros: charges.reduce((total, { micros }) => total + micros, 0n),
  };
}
