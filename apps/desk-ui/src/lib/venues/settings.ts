import { dataOf, type CompanyApi } from '../api/client.ts';
import type { Venue } from '../api/types.ts';
import { quantity } from '../format/numbers.ts';
import { exactSpan } from '../format/time.ts';

export type Filter = Venue['filters'][number];
type Settings = Pick<Venue, 'use' | 'endpoint' | 'simulated' | 'watchlist' | 'filters'>;

export const MARKETS_MAX_DEFAULT = 20;

/** The options for a route that names one venue. */
export function byVenue({ venue }: Venue): { params: { path: Pick<Venue, 'venue'> } } {
  return { params: { path: { venue } } };
}

export function updateVenue(api: CompanyApi, venue: Venue, body: Partial<Settings>): Promise<unknown> {
  return dataOf(api.PATCH('/venues/{venue}', { ...byVenue(venue), body }));
}

export function describeAddress({ endpoint, simulated }: Venue): string {
  if (endpoint === 'production') return 'Production';
  if (endpoint === 'demo') return 'The demo, with play money';
  return simulated ? `A simulator at ${endpoint}` : endpoint;
}

/** Such as `The 20 busiest markets, tagged nba, closing within 2 days`. */
export function describeFilter(filter: Filter): string {
  const { series, tag, volumeMin, closesWithinHours, marketsMax = MARKETS_MAX_DEFAULT } = filter;
  const parts = [
    marketsMax === 1 ? 'The busiest market' : `The ${quantity(marketsMax)} busiest markets`,
    series && `in series ${series}`,
    tag && `tagged ${tag}`,
    volumeMin && `with at least ${quantity(volumeMin)} contracts traded in 24 hours`,
    closesWithinHours && `closing within ${exactSpan(Math.round(closesWithinHours * 3_600))}`,
  ];
  return parts.filter(Boolean).join(', ');
}
