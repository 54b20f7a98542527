import { z } from 'zod';
import { defineQuery } from '#core/actions/action.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { venueNames } from '#markets/venues.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { readVenues } from '../venues/venue.ts';

/** One failed read of a news feed is usual, and it is tried again. */
const NEWS_FAILURES_MAX = 3;

const feedSchema = z
  .object({
    kind: z.enum(['engine', 'replay', 'venue', 'news', 'odds']),
    name: z.string(),
    isDown: z.boolean(),
    detail: z.string(),
  })
  .meta({ id: 'FeedHealth' });
export type FeedHealth = z.output<typeof feedSchema>;

async function priceFeeds(
  company: InCompany,
  { running, fault, feed, mode }: StoredDesk,
): Promise<FeedHealth[]> {
  // What a stopped engine last said of its feeds is no longer true.
  if (!running)
    return [
      {
        kind: 'engine',
        name: 'The engine',
        isDown: true,
        detail: fault ?? 'No worker is running this desk.',
      },
    ];
  if (mode === 'replay')
    return [{ kind: 'replay', name: 'The replay', isDown: feed === 'failed', detail: fault ?? feed }];
  return (await readVenues(company))
    .filter(({ use }) => use !== 'off')
    .map(({ venue, status }) => {
      const isDown = status?.feed !== 'streaming' && status?.feed !== 'polling';
      const detail = isDown
        ? (status?.detail ?? status?.feed ?? 'connecting')
        : `${status.feed}, ${status.markets} markets`;
      return { kind: 'venue', name: venueNames[venue], isDown, detail };
    });
}

export async function readFeedHealth(company: InCompany, desk: StoredDesk): Promise<FeedHealth[]> {
  const { db, companyId } = company;
  const news = await db
    .selectFrom('feeds')
    .selectAll()
    .where('companyId', '=', companyId)
    .orderBy('id')
    .execute();
  const odds = await db
    .selectFrom('oddsSources')
    .selectAll()
    .where('companyId', '=', companyId)
    .executeTakeFirst();
  const oddsProblem = odds?.listingProblem ?? odds?.readingProblem ?? null;
  const all = await priceFeeds(company, desk);
  for (const { name, failures, problem, readAt } of news)
    all.push({
      kind: 'news',
      name,
      isDown: failures >= NEWS_FAILURES_MAX,
      detail: problem ?? (readAt ? 'read' : 'not read yet'),
    });
  if (odds && (oddsProblem !== null || odds.readAt.getTime() > 0))
    all.push({
      kind: 'odds',
      name: 'Sportsbook odds',
      isDown: oddsProblem !== null,
      detail: oddsProblem ?? 'read',
    });
  return all;
}

export const getFeedHealth = defineQuery({
  name: 'desk.getFeedHealth',
  summary: 'Read whether each source of prices, news and odds is working',
  route: 'GET /desk/health',
  access: can.read,
  input: z.strictObject({}),
  output: z.object({ feeds: z.array(feedSchema) }),
  handler: async (context) => ({ feeds: await readFeedHealth(context, await readDesk(context)) }),
});
