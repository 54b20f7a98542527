import type { Known } from '#strategies/pricing/input.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import type { Manifest } from '../manifest.ts';

/** Measured by the guest, so that a busy machine is not blamed on the strategy. */
export const PRICE_CPU_MS_MAX = 1_000;

/** The first request. Every later one is for a price. */
export interface LoadRequest {
  readonly source: string;
}

export type LoadReply = { readonly manifest: Manifest } | { readonly fault: string };

export interface PriceRequest {
  readonly known: Known;
  readonly params: ParameterValues;
}
