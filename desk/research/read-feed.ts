import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Article } from '#connectors/news/article.ts';
import type { Validators } from '#connectors/news/fetch-feed.ts';
import { TurnedAway } from '#connectors/news/request.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange } from '#core/actions/change.ts';
import { id } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { readSecret } from '#core/secrets/secrets.ts';
import { nextSearch, queryFor } from '#strategies/research/queries.ts';
import {
  canResearch,
  feedSchema,
  lockResearch,
  SEARCH_KEY,
  type SearchSettings,
  type StoredFeed,
} from './feed.ts';
import { paceAfter } from './pace.ts';
import { keyOf, newItemsOf, readOpenMarkets, storeNews } from './store-news.ts';
import { viewerOfFeeds } from './waiting.ts';

// Not the agent that asked, which its own writes would not wake.
const reader = systemActor('News reader');

interface Reading {
  readonly changed?: Partial<Validators> & { readonly articles: readonly Article[] };
  readonly restMs?: number;
  readonly failure?: Refusal;
}

interface Claim {
  readonly feed: StoredFeed;
  /** Read with the address, so that one given later for another cannot be sent to it. */
  readonly key: string | undefined;
}

/** The turn is booked before the request leaves, so neither a crash nor a second caller can raise the rate. */
function claim({ core, companyId, actor }: Context, feedId: string, now: Date): Promise<Claim> {
  return makeChange(core, companyId, reader, async (change) => {
    await lockResearch(change);
    const feed = await change.db
      .selectFrom('feeds')
      .selectAll()
      .where((row) => row.and({ companyId, id: feedId }))
      .executeTakeFirstOrThrow(notFound('feed'));
    const { waiting } = (await viewerOfFeeds(change))(feed);
    if (waiting !== null) throw new Refusal('conflict', waiting);
    const waitMs = (actor.kind === 'person' ? feed.heldUntil : feed.nextAt).getTime() - now.getTime();
    if (feed.triedAt && waitMs > 0) {
      const wait =
        waitMs > 90_000 ? `${Math.ceil(waitMs / 60_000)} minutes` : `${Math.ceil(waitMs / 1_000)} s`;
      throw new Refusal('conflict', `It is too soon to ask again. Try in ${wait}.`);
    }
    await change.db
      .updateTable('feeds')
      .set({ triedAt: now, ...paceAfter(now, feed) })
      .where('id', '=', feedId)
      .execute();
    return { feed, key: feed.search ? ((await readSecret(change, SEARCH_KEY))!.value as string) : undefined };
  });
}

async function search(context: Context, { feed, key }: Claim, { queries }: SearchSettings): Promise<Reading> {
  const ofMarkets = (await readOpenMarkets(context)).flatMap(({ title }) => queryFor(title) ?? []);
  const next = nextSearch([...queries, ...ofMarkets], feed.lastQuery);
  if (!next) return {};
  // A query that the service refuses must not keep the others from their turn.
  await context.db.updateTable('feeds').set({ lastQuery: next.last }).where('id', '=', feed.id).execute();
  const { searchNews } = await import('#connectors/news/search.ts');
  return { changed: { articles: await searchNews(feed, key!, next.query) } };
}

async function ask(context: Context, claimed: Claim): Promise<Reading> {
  const { feed } = claimed;
  try {
    if (feed.search) return await search(context, claimed, feed.search);
    return await (await import('#connectors/news/fetch-feed.ts')).fetchFeed(feed);
  } catch (error) {
    if (error instanceof Refusal) return { failure: error };
    throw error;
  }
}

export const readFeed = defineHandoff({
  name: 'feeds.read',
  summary: 'Read a feed, or run the news search, now. One that fails is given back with its `problem`',
  route: 'POST /feeds/:id/read',
  access: canResearch.read,
  input: z.strictObject({ id }),
  output: feedSchema,
  async handler(context, input) {
    const triedAt = new Date();
    const claimed = await claim(context, input.id, triedAt);
    const { feed } = claimed;
    const { changed, restMs, failure } = await ask(context, claimed);
    const articles = changed?.articles ?? [];
    const items = await newItemsOf(context, feed, articles);
    const failures = failure ? feed.failures + 1 : 0;
    const retryAfterMs = failure instanceof TurnedAway ? failure.retryAfterMs : 0;
    const memory = changed && {
      etag: changed.etag,
      lastModified: changed.lastModified,
      // A feed that is empty for a moment has not forgotten its items.
      seen: articles.length > 0 ? articles.map((article) => keyOf(feed, article)) : (feed.seen ?? []),
    };

    return makeChange(context.core, context.companyId, reader, async (change) => {
      await lockResearch(change);
      const outcome = failure
        ? { problem: failure.message }
        : { problem: null, readAt: triedAt, added: await storeNews(change, items, articles), ...memory };
      const updated = await change.db
        .updateTable('feeds')
        .set({
          failures,
          ...outcome,
          ...paceAfter(triedAt, { search: feed.search, failures, restMs, retryAfterMs }),
        })
        .where('id', '=', feed.id)
        .returningAll()
        .executeTakeFirstOrThrow(notFound('feed'));
      change.touch('feed');
      return (await viewerOfFeeds(change))(updated);
    });
  },
});
