import type { Change } from '#core/actions/change.ts';
import { putSecret, readSecret } from '#core/secrets/secrets.ts';
import { insertFeed, readFeeds, SEARCH_KEY } from './feed.ts';

/** Gives a new desk the feeds, the search and the key of the one that it was made from. */
export async function carryOverResearch(change: Change, fromCompanyId: string): Promise<void> {
  const from = change.within(fromCompanyId);
  for (const { name, url, ownNetwork, search } of (await readFeeds(from)).toReversed()) {
    const feed = { name, url, ownNetwork, search };
    const { id } = await insertFeed(change, feed);
    change.record('feeds.add', { subject: `feed:${id}`, data: feed });
  }
  const key = await readSecret(from, SEARCH_KEY);
  if (key) await putSecret(change, SEARCH_KEY, key);
}
