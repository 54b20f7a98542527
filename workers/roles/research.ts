import { unlessConflict } from '#base/errors.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import { getMarket, getNews, listNews } from '#desk/market-data/actions.ts';
import { midIn } from '#desk/market-data/market-view.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { listSignals, raiseSignal } from '#desk/signals/actions.ts';
import { signalFromCandles } from '#strategies/research/activity.ts';
import { signalFromNews } from '#strategies/research/news.ts';
import type { Signal } from '#strategies/research/signal.ts';
import { causesOf, counted, isFullRound, marketsToLookAt, recentCandles } from './reading.ts';

/** A round also takes up news that it slept through, while that is still news. */
const NEWS_AGE_MS_MAX = 15 * 60_000;

type News = Awaited<ReturnType<typeof getNews.handler>>;

async function newsToRead(run: BuiltinRun, nowMs: number): Promise<News[]> {
  const news = isFullRound(run)
    ? (await run.call(listNews, {})).items.filter(({ at }) => nowMs - at.getTime() <= NEWS_AGE_MS_MAX)
    : [];
  for (const id of causesOf(run, 'news')) news.push(await run.call(getNews, { id }));
  return news;
}

/** Gives how many signals it raised. */
async function study(run: BuiltinRun, id: string, news: readonly News[], nowMs: number): Promise<number> {
  const market = await run.call(getMarket, { id });
  if (market.status !== 'open') return 0;
  const earlier = (await run.call(listSignals, { market: id })).items.map((signal) => ({
    ...signal,
    mid: signal.mid ?? undefined,
    atMs: signal.at.getTime(),
  }));
  const found: { signal: Signal | undefined; newsId?: string }[] = [
    ...news.map((item) => ({
      signal: signalFromNews({ item, market, mid: midIn(market.depth), nowMs }),
      newsId: item.id,
    })),
    { signal: signalFromCandles({ candles: await recentCandles(run, id), earlier, nowMs }) },
  ];

  let raised = 0;
  for (const { signal, newsId } of found) {
    if (!signal || earlier.some(({ key }) => key === signal.key)) continue;
    const { key, kind, direction, strength, summary } = signal;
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
  permissions: [canOnDesk.raiseSignals],
  async builtin(run) {
    const nowMs = (await run.call(getDesk, {})).clock?.getTime() ?? 0;
    const news = await newsToRead(run, nowMs);
    const markets = new Set([...news.flatMap((item) => item.markets), ...(await marketsToLookAt(run))]);
    let raised = 0;
    for (const id of markets)
      raised += await study(
        run,
        id,
        news.filter((item) => item.markets.includes(id)),
        nowMs,
      );
    return `Looked at ${counted(markets.size, 'market')} and raised ${counted(raised, 'signal')}.`;
  },
};
