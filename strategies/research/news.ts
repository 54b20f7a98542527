import type { Price } from '#base/money/index.ts';
import type { NewsItem } from '#markets/events.ts';
import type { Market } from '#markets/market.ts';
import { oneLine } from '../wording.ts';
import { sentimentOf, sentimentOfStory } from './sentiment.ts';
import type { Signal } from './signal.ts';

const SUMMARY_LENGTH_MAX = 300;
/** Each point of sentiment removes a third of the doubt that is left, so strength never passes 1. */
const DOUBT_LEFT_PER_POINT = 2 / 3;

const FRESH_FOR_MS = 3_600_000;

/** A price has had time to take in anything older. */
export const isFresh = (publishedAt: Date | null, nowMs: number): boolean =>
  publishedAt !== null && nowMs - publishedAt.getTime() <= FRESH_FOR_MS;

export interface NewsFacts {
  readonly item: Pick<NewsItem, 'id' | 'headline' | 'summary' | 'source'>;
  /** One of the markets that the item is linked to. */
  readonly market: Pick<Market, 'title'>;
  /** See `bearingOf`. Left out for an item that was written about this very market. */
  readonly bearing?: 1 | 0 | -1;
  readonly mid: Price | undefined;
  readonly nowMs: number;
}

/** What a news item says of one market, or undefined when its tone is neutral. */
export function signalFromNews({ item, market, bearing = 1, mid, nowMs }: NewsFacts): Signal | undefined {
  const sentiment = sentimentOfStory(item);
  if (sentiment === 0) return undefined;
  // For "Will the launch be cancelled?", bad news favours YES.
  const yesIsGood = sentimentOf(market.title) >= 0;
  const isGood = sentiment * bearing > 0;
  return {
    key: `news:${item.id}`,
    kind: 'news',
    direction: bearing === 0 ? 'none' : isGood === yesIsGood ? 'yes' : 'no',
    strength: 1 - DOUBT_LEFT_PER_POINT ** Math.abs(sentiment),
    summary: oneLine(`${item.source}: ${item.headline}`, SUMMARY_LENGTH_MAX),
    mid,
    atMs: nowMs,
  };
}
