import { sql } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import { newId } from '#base/ids.ts';
import type { Article } from '#connectors/news/article.ts';
import type { Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { wake } from '#core/wakes/wake.ts';
import { linkerFor } from '#strategies/research/linking.ts';
import { isFresh } from '#strategies/research/news.ts';
import { REPEAT_WINDOW_MS, withoutRepeats } from '#strategies/research/repeats.ts';
import type { StoredFeed } from './feed.ts';

const NEWS_KEPT_MAX = 5_000;
const CLOCK_SKEW_MS_MAX = 10 * 60_000;

export interface NewItem extends Pick<Article, 'headline' | 'summary' | 'url'> {
  readonly key: string;
  readonly source: string;
  readonly publishedAt: Date | null;
  readonly markets: string[];
}

export function readOpenMarkets({ db, companyId }: InCompany): Promise<{ id: string; title: string }[]> {
  return db
    .selectFrom('markets')
    .select(['id', sql<string>`terms ->> 'title'`.as('title')])
    .where((row) => row.and({ companyId, status: 'open' }))
    .orderBy('seq')
    .execute();
}

export function keyOf({ url }: StoredFeed, article: Article): string {
  return sha256Hex(
    JSON.stringify([url, article.guid ?? [article.url, article.headline, article.publishedAtMs]]),
  ).slice(0, 32);
}

function publishedAtOf(
  { seen, search, readAt }: StoredFeed,
  { publishedAtMs }: Article,
  nowMs: number,
): Date | null {
  if (publishedAtMs !== undefined && publishedAtMs <= nowMs + CLOCK_SKEW_MS_MAX)
    return new Date(Math.min(publishedAtMs, nowMs));
  // With no believable date, all that is known is that it was not there at the last read.
  return seen && !search ? readAt : null;
}

/** The articles that the feed did not hold last time, oldest first, each with its markets. */
export async function newItemsOf(
  company: InCompany,
  feed: StoredFeed,
  articles: readonly Article[],
): Promise<NewItem[]> {
  const seen = new Set(feed.seen);
  const unseen = articles.filter((article) => !seen.has(keyOf(feed, article))).toReversed();
  if (unseen.length === 0) return [];
  const marketsOf = linkerFor(await readOpenMarkets(company));
  return unseen.map((article) => ({
    key: keyOf(feed, article),
    headline: article.headline,
    summary: article.summary,
    url: article.url,
    source: article.publisher ?? feed.name,
    publishedAt: publishedAtOf(feed, article, Date.now()),
    markets: marketsOf(article),
  }));
}

/** An item that a signal rests on is part of the record of a trade, and stays. */
async function dropOldNews({ db, companyId }: Change): Promise<void> {
  await sql`delete from news
    where company_id = ${companyId}
      and id <= (select id from news where company_id = ${companyId} order by id desc offset ${NEWS_KEPT_MAX} limit 1)
      and not exists (select from signals where signals.news_id = news.id)
      and not exists (select from wakes where wakes.company_id = ${companyId} and cause = 'news:' || news.id)`.execute(
    db,
  );
}

/** Stores those that repeat nothing, and wakes Research for the fresh ones about a market. Gives how many. */
export async function storeNews(
  change: Change,
  items: readonly NewItem[],
  wholeFeed: readonly Article[],
): Promise<number> {
  if (items.length === 0) return 0;
  const { db, companyId } = change;
  const at = new Date();
  const told = <Item extends { publishedAt: Date | null; at: Date }>(
    item: Item,
  ): Item & { atMs: number } => ({
    ...item,
    atMs: (item.publishedAt ?? item.at).getTime(),
  });
  const stories = items.map((item) => told({ ...item, at }));
  const earlier = await db
    .selectFrom('news')
    .select(['headline', 'url', 'source', 'publishedAt', 'at'])
    .where('companyId', '=', companyId)
    .where('at', '>', new Date(Math.min(...stories.map(({ atMs }) => atMs)) - REPEAT_WINDOW_MS))
    .orderBy('id', 'desc')
    .limit(NEWS_KEPT_MAX)
    .execute();
  const rows = withoutRepeats(
    stories,
    earlier.map(told),
    wholeFeed.map(({ url }) => url),
  ).map(({ atMs: _atMs, ...item }) => ({
    ...item,
    id: newId(),
    companyId,
  }));
  if (rows.length === 0) return 0;

  const added = await db
    .insertInto('news')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .returning(['id', 'markets', 'publishedAt'])
    .execute();
  await dropOldNews(change);
  const urgent = added.filter(
    ({ markets, publishedAt }) => markets.length > 0 && isFresh(publishedAt, at.getTime()),
  );
  await wake(
    change,
    { role: 'research' },
    urgent.map(({ id }) => ({ reason: 'news', cause: `news:${id}` })),
  );
  change.touch('news');
  return added.length;
}
