import type { z } from 'zod';
import { kindOfHost } from '#base/guarded-fetch/addresses.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { readVenues, type StoredVenue } from '../venues/venue.ts';
import { SEARCH_KEY, type feedSchema, type StoredFeed } from './feed.ts';

export function isOutside({
  use,
  endpoint,
  simulated,
}: Pick<StoredVenue, 'use' | 'endpoint' | 'simulated'>): boolean {
  const url = URL.parse(endpoint);
  return use !== 'off' && (url === null || (!simulated && kindOfHost(url) === 'public'));
}

/**
 * Gives a function that adds to a feed why the desk does not read it, if it does not.
 * Research opens no outside connection on a desk that opens none for its prices.
 */
export async function viewerOfFeeds(
  company: InCompany,
): Promise<(feed: StoredFeed) => z.output<typeof feedSchema>> {
  const { db, companyId } = company;
  const venues = await readVenues(company);
  const key = await db
    .selectFrom('secrets')
    .select('name')
    .where((row) => row.and({ companyId, name: SEARCH_KEY }))
    .executeTakeFirst();
  const waitingOf = ({ ownNetwork, search }: StoredFeed): string | null => {
    if (venues.length === 0) return 'Only a paper or live desk reads feeds.';
    if (!ownNetwork && !venues.some(isOutside))
      return 'The desk follows no public venue, so it reads no public feed.';
    return search && !key ? 'The search has no key.' : null;
  };
  return (feed) => ({ ...feed, waiting: waitingOf(feed) });
}
