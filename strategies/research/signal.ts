import type { Price } from '#base/money/index.ts';

export const signalKinds = ['news', 'price', 'volume', 'odds'] as const;
export type SignalKind = (typeof signalKinds)[number];

export const signalDirections = ['yes', 'no', 'none'] as const;
export type SignalDirection = (typeof signalDirections)[number];

/** Something about one market that deserves a fresh price. */
export interface Signal {
  /** Names the cause within its market, so that finding it again stores nothing new. */
  readonly key: string;
  readonly kind: SignalKind;
  /** The outcome that it favours. */
  readonly direction: SignalDirection;
  /** From 0 to 1. */
  readonly strength: number;
  readonly summary: string;
  /** The YES mid when it was raised, if the market had one. */
  readonly mid: Price | undefined;
  readonly atMs: number;
}
