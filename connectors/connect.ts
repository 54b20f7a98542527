import type { Venue } from '#markets/venues.ts';
import type { KalshiKey } from './kalshi/index.ts';
import type { PolymarketKey } from './polymarket/index.ts';
import type { VenueConnection, VenueListener } from './venue/connection.ts';

export interface VenueAccess {
  /** `production`, `demo` (Kalshi only) or a URL. */
  readonly endpoint: string;
  /** As that venue's own reader of keys gave it. */
  readonly key?: unknown;
}

/** Loads a venue's connector only when it is needed. */
export async function connectVenue(
  venue: Venue,
  { endpoint, key }: VenueAccess,
  listener: VenueListener,
): Promise<VenueConnection> {
  if (venue === 'kalshi') {
    const { connectKalshi } = await import('./kalshi/index.ts');
    return connectKalshi({ endpoint, key: key as KalshiKey | undefined }, listener);
  }
  const { connectPolymarket } = await import('./polymarket/index.ts');
  return connectPolymarket({ endpoint, key: key as PolymarketKey | undefined }, listener);
}
