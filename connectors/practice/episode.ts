import { CENT, ONE } from '#base/money/index.ts';
import type { MarketEvent, NewsItem } from '#markets/events.ts';
import { marketWithDefaults, type Market } from '#markets/market.ts';
import { mirrorPrice } from '#markets/order.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import type { Venue } from '#markets/venues.ts';
import { OrderFlow } from './order-flow.ts';
import { MINUTE_MS, type Plot } from './plot.ts';
import type { Random } from './random.ts';
import { outlets, ROUTINE_HEADLINE, summaries, type Topic } from './topics.ts';

const CLOSED_MS = MINUTE_MS;
const EXCITEMENT_MS = 4 * MINUTE_MS;

/** One market from listing to settlement. It owes nothing to any other, so it can be rebuilt alone. */
export interface Episode {
  readonly serial: number;
  readonly venue: Venue;
  readonly topic: Topic;
  readonly town: string;
  readonly plot: Plot;
  /** The moment from which the plot's times count. */
  readonly cycleStartMs: number;
  readonly random: Random;
}

/** In time order. A market that is already under way at `startMs` is listed then, at the price it has reached. */
export function eventsOf(episode: Episode, startMs: number): MarketEvent[] {
  const { plot, cycleStartMs, random } = episode;
  const listAtMs = Math.max(startMs, cycleStartMs + plot.listMs);
  const newsAtMs = cycleStartMs + plot.news.atMs;
  const settleAtMs = cycleStartMs + plot.settleMs;
  const closeAtMs = settleAtMs - CLOSED_MS;
  const market = marketOf(episode, closeAtMs);
  const marketId = market.id;
  const payout = mirrorPrice(plot.favoured, random.chance(plot.hiddenProbability) ? ONE : 0);

  const events: MarketEvent[] = [
    { kind: 'listed', atMs: listAtMs, marketId, market },
    ...tradingOf(episode, marketId, listAtMs, closeAtMs),
    { kind: 'status', atMs: closeAtMs, marketId, status: 'closed' },
    { kind: 'settled', atMs: settleAtMs, marketId, payout, source: 'generated' },
  ];
  if (newsAtMs > listAtMs) events.push({ kind: 'news', atMs: newsAtMs, item: newsOf(episode, marketId) });
  return events.toSorted((a, b) => a.atMs - b.atMs);
}

function tradingOf(episode: Episode, marketId: string, listAtMs: number, closeAtMs: number): MarketEvent[] {
  const { plot, cycleStartMs, random } = episode;
  const steps = plot.steps.map(({ atMs, cents }) => ({ atMs: cycleStartMs + atMs, cents }));
  const bidCents = steps
    .filter(({ atMs }) => atMs <= listAtMs)
    .reduce((sum, { cents }) => sum + cents, plot.openingBidCents);
  const forYes = plot.favoured === 'yes';
  const flow = new OrderFlow(marketId, (forYes ? bidCents : 99 - bidCents) * CENT, random);

  const moments: { readonly atMs: number; readonly cents?: number }[] = [...steps];
  for (let atMs = listAtMs; atMs < closeAtMs; atMs += random.between(10_000, 40_000)) moments.push({ atMs });
  const isExcited = (atMs: number): boolean => {
    const sinceNewsMs = atMs - cycleStartMs - plot.news.atMs;
    return plot.news.tone === 'strong' && sinceNewsMs > 0 && sinceNewsMs < EXCITEMENT_MS;
  };
  return [
    flow.open(listAtMs),
    ...moments
      .filter(({ atMs }) => atMs > listAtMs && atMs < closeAtMs)
      .toSorted((a, b) => a.atMs - b.atMs)
      .flatMap(({ atMs, cents }) =>
        cents === undefined ? flow.tick(atMs, isExcited(atMs)) : flow.shift(atMs, forYes === cents > 0),
      ),
  ];
}

function marketOf({ serial, venue, topic, town }: Episode, closeAtMs: number): Market {
  return marketWithDefaults(`${venue}:PRACTICE-${topic.code}-${serial}`, venue, {
    title: topic.title.replace('@', town),
    category: topic.category,
    rules:
      `Pays YES if ${topic.condition.replace('@', town)}, and NO otherwise. ` +
      'This is a generated practice market: the place, the news and the result are made up.',
    closeAtMs,
    grid: uniformGrid(CENT),
    minSize: venue === 'polymarket' ? 5 * ONE : ONE,
  });
}

function newsOf({ serial, topic, town, plot, random }: Episode, marketId: string): NewsItem {
  const { tone } = plot.news;
  const headline =
    tone === 'routine' ? ROUTINE_HEADLINE : topic.headlines[tone][plot.favoured === 'yes' ? 0 : 1];
  return {
    id: `practice-${serial}`,
    headline: headline.replace('@', town),
    summary: summaries[tone].replace('@', town),
    source: random.pick(outlets),
    marketIds: [marketId],
  };
}
