import { ONE } from '#base/money/index.ts';
import type { MarketFilter } from '#connectors/venue/connection.ts';
import type { Venue } from '#markets/venues.ts';

/** Filters and not tickers, because every market ends. Few enough for Kalshi to be polled without a key. */
export const defaultFilters: Readonly<Record<Venue, readonly MarketFilter[]>> = {
  kalshi: ['KXFEDDECISION', 'KXNBAGAME', 'KXMLBGAME'].map((series) => ({ series, marketsMax: 6 })),
  polymarket: [{ volumeMin: 10_000 * ONE, closesWithinHours: 90 * 24, marketsMax: 20 }],
};
