import type { Venue } from '#markets/venues.ts';
import type { SignalDirection, SignalKind } from './research/signal.ts';

// All that a strategy sees is in plain numbers: prices in dollars for YES, sizes in contracts,
// and times in milliseconds since 1970 on the desk's clock.

export interface MarketView {
  readonly id: string;
  readonly venue: Venue;
  readonly title: string;
  readonly eventId: string;
  readonly category: string | undefined;
  readonly rules: string | undefined;
  readonly closeAtMs: number | undefined;
  readonly takerFeeRate: number;
}

export interface LevelView {
  readonly price: number;
  readonly size: number;
}

export interface BookView {
  readonly bid: number | undefined;
  readonly ask: number | undefined;
  /** A one-sided or crossed book has none. */
  readonly mid: number | undefined;
  /** Best price first. */
  readonly bids: readonly LevelView[];
  readonly asks: readonly LevelView[];
}

/** One minute of the mid. A minute in which nothing happened has no candle. */
export interface CandleView {
  readonly startMs: number;
  readonly open: number;
  readonly high: number;
  readonly low: number;
  readonly close: number;
  readonly volume: number;
}

export interface SignalView {
  readonly id: string;
  readonly kind: SignalKind;
  readonly direction: SignalDirection;
  /** From 0 to 1. */
  readonly strength: number;
  readonly summary: string;
  /** The mid when the signal was raised. */
  readonly mid: number | undefined;
  readonly atMs: number;
}

export interface PricingInput {
  readonly market: MarketView;
  readonly book: BookView;
  /** Oldest first. The last may be unfinished. */
  readonly candles: readonly CandleView[];
  /** Oldest first. */
  readonly signals: readonly SignalView[];
  /** Contracts held. */
  readonly position: { readonly yes: number; readonly no: number };
  readonly now: number;
}

export interface Forecast {
  /** That the market pays YES, from 0 to 1. */
  readonly probability: number;
  /** For the person who is asked to approve the order. */
  readonly reason: string;
  /** The signal that the forecast relies on most. */
  readonly signalId?: string | undefined;
}

export interface Strategy {
  readonly name: string;
  /** Changes whenever the same input would be priced differently. */
  readonly version?: string;
  /** Gives undefined when it has no opinion. */
  price(input: PricingInput): Forecast | undefined;
}

/** Gives a strategy file its types. */
export function defineStrategy<Defined extends Strategy>(strategy: Defined): Defined {
  return strategy;
}
