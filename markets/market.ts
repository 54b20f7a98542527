import { CENT, ONE, type Price, type Size } from '#base/money/index.ts';
import { standardFees, type FeeSchedule } from './fees.ts';
import { uniformGrid, type PriceGrid } from './price-grid.ts';
import type { Venue } from './venues.ts';

/** The terms of one YES/NO contract. Plain JSON, so it is stored as it is. */
export interface Market {
  /** `kalshi:<ticker>` or `polymarket:<condition id>`. */
  readonly id: string;
  readonly venue: Venue;
  readonly title: string;
  /** Markets with the same event share one exposure limit. */
  readonly eventId: string;
  /** The venue guarantees that at most one market of the event pays YES. It may be that none does. */
  readonly exclusive: boolean;
  readonly category?: string;
  readonly rules?: string;
  readonly closeAtMs?: number;
  /** Kalshi's matching engine for it. Each has cash of its own. */
  readonly shard?: number;
  readonly grid: PriceGrid;
  readonly minSize: Size;
  readonly sizeStep: Size;
  readonly fees: FeeSchedule;
}

export const marketStatuses = ['open', 'paused', 'closed', 'settled'] as const;
export type MarketStatus = (typeof marketStatuses)[number];

/** How a result is known. Anything but `official` is shown beside the result. */
export const resultSources = ['official', 'recorded', 'inferred', 'model-labelled', 'generated'] as const;
export type ResultSource = (typeof resultSources)[number];

/** The size assumed at a quote that gives none. */
export const DEFAULT_QUOTE_SIZE: Size = 100 * ONE;
const DEFAULT_TICK: Price = 1_000;

/** A market with the stated defaults for every term that a recording leaves out. */
export function marketWithDefaults(id: string, venue: Venue, known: Partial<Market> = {}): Market {
  return {
    id,
    venue,
    title: id.slice(venue.length + 1),
    eventId: id,
    exclusive: false,
    grid: uniformGrid(DEFAULT_TICK),
    minSize: CENT,
    sizeStep: CENT,
    fees: standardFees[venue],
    ...Object.fromEntries(Object.entries<unknown>(known).filter(([, term]) => term !== undefined)),
  };
}
