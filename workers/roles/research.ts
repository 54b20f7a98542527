import { Refusal, unlessConflict } from '#base/errors.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import { getMarket, getNews, listNews } from '#desk/market-data/actions.ts';
import { midIn } from '#desk/market-data/market-view.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { listFeeds } from '#desk/research/actions.ts';
import { canResearch } from '#desk/research/feed.ts';
import { readFeed } from '#desk/research/read-feed.ts';
import { listSignals, raiseSignal } from '#desk/signals/actions.ts';
import { signalFromCandles } from '#strategies/research/activity.ts';
import { bearingOf } from '#strategies/research/linking.ts';
import { isFresh, signalFromNews } from '#strategies/research/news.ts';
import type { Signal } from '#strategies/research/signal.ts';
import { causesOf, counted, isFullRound, marketsToLookAt, recentCandles } from './reading.ts';

/** A round also takes up news that it slept through, while that is still news. */
const NEWS_AGE_MS_MAX = 15 * 60_000;
/** Feeds that a round has no time for come first in the next. */
const READING_MS_MAX = 60_000;
/** One busy story, or one noisy feed, should not keep the Quant pricing a market. */
const NEWS_SIGNALS_PER_HOUR_MAX = 5;
const HOUR_MS = 3_600_000;

type News = Awaited<ReturnType<typeof getNews.handler>>;

/** One at a time, so that no publisher gets two requests at once. */
async function readDueFeeds(run: BuiltinRun): Promise<void> {
  if (!isFullRound(run)) return;
  const startMs = Date.now();
  const due = (await run.call(listFeeds, {})).items
    .filter(({ waiting, nextAt }) => waiting === null && nextAt.getTime() <= startMs)
    .sort((left, right) => left.nextAt.getTime() - right.nextAt.getTime());
  for (const { id, name } of due) {
    if (Date.now() - startMs > READING_MS_MAX) return;
    try {
      const { problem, added } = await run.call(readFeed, { id });
      run.log(`${name}: ${problem ?? counted(added, 'new item')}`);
    } catch (error) {
      // Someone has just read or removed it.
      if (!(error instanceof Refusal)) throw error;
      run.log(`${name}: ${error.message}`);
    }
  }
}

async function newsToRead(run: BuiltinRun, nowMs: number): Promise<News[]> {
  const news = isFullRound(run)
    ? (await run.call(listNews, { only: 'linked' })).items.filter(
        ({ at }) => nowMs - at.getTime() <= NEWS_AGE_MS_MAX,
      )
    : [];
  for (const id of causesOf(run, 'news'))
    if (!news.some((item) => item.id === id)) news.push(await run.call(getNews, { id }));
  return news;
}

interface Round {
  readonly nowMs: number;
  /** A replay's news is written for its markets. A feed's may be old, or good news for the other side. */
  readonly hasFeeds: boolean;
}

/** Gives how many signals it raised. */
async function study(
  run: BuiltinRun,
  id: string,
  news: readonly News[],
  { nowMs, hasFeeds }: Round,
): Promise<number> {
  const market = await run.call(getMarket, { id });
  if (market.status !== 'open') return 0;
  const earlier = (await run.call(listSignals, { market: id })).items.map((signal) => ({
    ...signal,
    mid: signal.mid ?? undefined,
    atMs: signal.at.getTime(),
  }));
  const found: { signal: Signal | undefined; newsId?: string }[] = [
    ...news.map((item) => ({
      signal: signalFromNews({
        item,
        market,
        bearing: hasFeeds ? bearingOf(item, market.title) : 1,
        mid: midIn(market.depth),
        nowMs,
      }),
      newsId: item.id,
    })),
    { signal: signalFromCandles({ candles: await recentCandles(run, id), earlier, nowMs }) },
  ];

  let raised = 0;
  let newsThisHour = earlier.filter(({ kind, atMs }) => kind === 'news' && nowMs - atMs < HOUR_MS).length;
  for (const { signal, newsId } of found) {
    if (!signal || earlier.some(({ key }) => key === signal.key)) continue;
    const { key, kind, direction, strength, summary } = signal;
    if (kind === 'news' && newsThisHour++ >= NEWS_SIGNALS_PER_HOUR_MAX) continue;
    if (
      !(await unlessConflict(
        run.call(raiseSignal, { market: id, key, kind, direction, strength, summary, newsId }),
      ))
    )
      continue;
    run.log(`${market.title}: ${summary}`);
    raised++;
  }
  return raised;
}

export const research: Role = {
  name: 'research',
  queue: 'research',
  permissions: [canOnDesk.raiseSignals, canResearch.read],
  unproductiveRunsMax: 50,
  tools: [
    'markets.list',
    'markets.get',
    'markets.listCandles',
    'news.list',
    'news.get',
    'signals.list',
    'signals.raise',
  ],
  routine: readDueFeeds,
  async builtin(run) {
    await readDueFeeds(run);
    const { clock, source } = await run.call(getDesk, {});
    const round = { nowMs: clock?.getTime() ?? 0, hasFeeds: source === 'venues' };
    const news = (await newsToRead(run, round.nowMs)).filter(
      ({ publishedAt }) => !round.hasFeeds || isFresh(publishedAt, Date.now()),
    );
    const markets = new Set([...news.flatMap((item) => item.markets), ...(await marketsToLookAt(run))]);
    let raised = 0;
    for (const id of markets)
      raised += await study(
        run,
        id,
        news.filter((item) => item.markets.includes(id)),
        round,
      );
    return `Looked at ${counted(markets.size, 'market')} and raised ${counted(raised, 'signal')}.`;
  },
};
