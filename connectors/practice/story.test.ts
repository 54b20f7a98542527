import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { foldDesk } from '#strategies/desk-fold.fixtures.ts';
import { signalFromNews } from '#strategies/research/news.ts';
import { DEFAULT_PRACTICE_SEED, practiceFeed } from './index.ts';
import { ROUTINE_HEADLINE, summaries, topics, towns } from './topics.ts';

const MINUTE = 60_000;
const CYCLE = 40 * MINUTE;

/** Every held order is approved after ten minutes, so each must stay worth filling for that long. */
async function watch(seed, hopMs, cycles) {
  const startMs = Date.UTC(2030, 0, 1) + seed * 7_919;
  const options = { untilMs: startMs + cycles * CYCLE, hopMs, approveAfterMs: 10 * MINUTE };
  return { startMs, ...(await foldDesk(practiceFeed({ seed, startMs }), options)) };
}

// Three agents act in turn, so an order follows its news by three hops: from no time to three minutes.
const runs = [0, 20_000, 40_000, 60_000].flatMap((hopMs, index) =>
  [DEFAULT_PRACTICE_SEED, 10 + index, 20 + index, 30 + index].map((seed) => ({ seed, hopMs })),
);

test.each(runs)('seed $seed, $hopMs ms a hop: each cycle has a small order, then a held one', async (run) => {
  const { startMs, signals, orders, settlements } = await watch(run.seed, run.hopMs, 12);
  const heldVenues = [];
  for (let cycle = 0; cycle < 12; cycle++) {
    const inCycle = ({ atMs }) => Math.floor((atMs - startMs) / CYCLE) === cycle;
    const news = signals.filter((signal) => signal.kind === 'news' && inCycle(signal));
    const ordersAfter = ({ marketId }) => orders.filter(({ market }) => market.id === marketId);
    expect(news.map((signal) => ordersAfter(signal).length)).toEqual([1, 1]);
    const [small, large] = news.flatMap(ordersAfter);
    const [mildAtMs, strongAtMs] = news.map(({ atMs }) => atMs - run.hopMs);

    expect(mildAtMs - startMs - cycle * CYCLE).toBeLessThan(3 * MINUTE);
    expect(small).toMatchObject({
      held: false,
      filled: small.terms.size,
      forecast: { signalId: news[0].id },
    });
    expect(small.worstLoss).toBeGreaterThan(30 * ONE);
    expect(small.worstLoss).toBeLessThan(80 * ONE);

    expect(large.atMs - small.atMs).toBeGreaterThanOrEqual(3 * MINUTE);
    expect(large).toMatchObject({ held: true, filled: large.terms.size, forecast: { signalId: news[1].id } });
    expect(large.worstLoss).toBeGreaterThan(215 * ONE);
    expect(large.worstLoss).toBeLessThan(280 * ONE);
    expect(large.market.eventId).not.toBe(small.market.eventId);
    expect(large.market.venue).not.toBe(small.market.venue);
    expect(orders.filter((order) => order.held && inCycle(order))).toEqual([large]);

    const settled = settlements.find(({ marketId }) => marketId === large.market.id);
    expect(settled.atMs - strongAtMs).toBeGreaterThanOrEqual(12 * MINUTE);
    expect(settled.atMs - strongAtMs).toBeLessThanOrEqual(18 * MINUTE);
    expect(large.market.venue).not.toBe(heldVenues.at(-1));
    heldVenues.push(large.market.venue);
  }
});

test('over a day of the default seed the trend trades now and then, and losses stay within $300', async () => {
  const { orders, settlements } = await watch(DEFAULT_PRACTICE_SEED, 30_000, 36);
  const trendOrders = orders.filter(({ strategy }) => strategy === 'trend');
  expect(trendOrders.length).toBeGreaterThan(2);
  expect(trendOrders.length).toBeLessThan(18);
  expect(trendOrders.filter(({ held }) => held)).toEqual([]);

  // From the peak, because the desk's day may begin at any moment.
  let belowPeak = 0;
  for (const { profit } of settlements) {
    belowPeak = Math.max(0, belowPeak - profit);
    expect(belowPeak).toBeLessThan(300 * ONE);
  }
});

test.each(topics)('Research reads every $code headline as it is meant', ({ title, headlines }) => {
  for (const town of towns) {
    const read = (headline, tone) => {
      const [item, market] = [
        { id: 'n', source: '', summary: summaries[tone].replace('@', town) },
        { title },
      ];
      const signal = signalFromNews({
        item: { ...item, headline: headline.replace('@', town) },
        market,
        nowMs: 0,
      });
      return signal && `${signal.direction} ${signal.strength.toFixed(2)}`;
    };
    expect(headlines.mild.map((headline) => read(headline, 'mild'))).toEqual(['yes 0.33', 'no 0.33']);
    expect(headlines.strong.map((headline) => read(headline, 'strong'))).toEqual(['yes 0.80', 'no 0.80']);
    expect(read(ROUTINE_HEADLINE, 'routine')).toBeUndefined();
  }
});
