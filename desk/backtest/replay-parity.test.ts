import { expect, test } from 'vitest';
import { formatCash, formatPrice, formatSize, parseDecimal } from '#base/money/index.ts';
import { delta, snapshot } from '#connectors/kalshi/frames.fixtures.ts';
import { START_MS } from '#connectors/kalshi/frames.fixtures.ts';
import { openRecordings } from '#connectors/recordings/index.ts';
import { folderWith } from '#connectors/recordings/recordings.fixtures.ts';
import { openFund, order } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { Fold } from './fold.ts';
import { Trial } from './trial.ts';
import { Watch } from './watch.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));
const [STREAMED, SAMPLED] = ['kalshi:STREAMED', 'polymarket:sampled'];
const SECONDS = 1_200;
const isoAt = (second) => new Date(START_MS + second * 1_000).toISOString();

/** A streamed book whose depth changes each second, and sampled quotes that wander and then settle. */
function recordings() {
  const seconds = Array.from({ length: SECONDS }, (_, second) => second);
  const levels = (...prices) => prices.map((price) => [price, '90.00']);
  const tape = [
    snapshot('STREAMED', levels('0.3800', '0.4000'), levels('0.0100', '0.5300', '0.5400', '0.5500')),
    ...seconds.map((second) =>
      delta('STREAMED', second, 'no', '0.5500', second % 7 === 6 ? '-42.00' : '7.00', second + 2),
    ),
  ];
  const quotes = seconds.map((second) => {
    const bid = second > 900 && second < 910 ? 30 : 48 + (second % 3);
    return `${isoAt(second)},${SAMPLED},0.${bid},0.${bid + 2},${200 + second},${150 + second},`;
  });
  const csv = [
    'time,market,bid,ask,bid_size,ask_size,result',
    ...quotes,
    `${isoAt(SECONDS)},${SAMPLED},,,,,yes`,
  ];
  return [folderWith({ 'tape.jsonl': tape, 'quotes.csv': csv.join('\n') })];
}

async function backtestOrders(paths, orders) {
  const watch = new Watch({ pairs: [], series: [] });
  const trial = new Trial(watch, { name: 'orders', execution: 'take', params: undefined });
  const waiting = orders.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const appointment = {
    get dueAtMs() {
      return waiting[0] ? Date.parse(waiting[0].at) : Infinity;
    },
    keep() {
      const { market, outcome, side, price, size, type, expiresAt } = waiting.shift();
      trial.account.propose({
        ...{ marketId: market, outcome, side, type, price: parseDecimal(price), size: parseDecimal(size) },
        expiresAtMs: expiresAt ? Date.parse(expiresAt) : undefined,
      });
    },
  };
  await new Fold({ watch, trials: [trial], appointment }).run(openRecordings(paths));
  return trial.account;
}

test('a backtest and a replay desk that are fed the same orders book the same fills', async () => {
  const paths = recordings();
  const company = await openFund(vigil.api, { recordings: paths });
  await company.find('/markets', ({ id, bid }) => id === STREAMED && bid);
  await company.find('/markets', ({ id, bid }) => id === SAMPLED && bid);
  const rests = { type: 'rest', price: '0.40', expiresAt: isoAt(2 * SECONDS) };
  for (const proposal of [
    order(STREAMED, 250, { price: '0.47' }),
    order(SAMPLED, 120, { price: '0.52' }),
    order(STREAMED, 130, { side: 'sell', price: '0.38' }),
    order(SAMPLED, 60, { outcome: 'no', price: '0.52' }),
    order(STREAMED, 40, { type: 'fok', price: '0.47' }),
    order(SAMPLED, 50, rests),
  ]) {
    const { status, orderId } = await company.post('/proposals', proposal);
    expect(status).toBe('accepted');
    await company.find(
      '/orders',
      (each) =>
        each.id === orderId && (each.type === 'rest' || ['filled', 'cancelled'].includes(each.status)),
    );
  }
  await company.patch('/desk', { speed: 1_000 });
  await expect.poll(async () => (await company.get('/desk')).feed).toBe('ended');

  const account = await backtestOrders(paths, await company.list('/orders'));
  const onDesk = (await company.list('/fills')).toReversed();
  expect(onDesk.length).toBeGreaterThan(6);
  expect(onDesk).toMatchObject(
    account.fills.map(({ atMs, marketId, outcome, side, price, size, fee, liquidity }) => ({
      ...{ at: new Date(atMs).toISOString(), market: marketId, outcome, side, liquidity },
      ...{ price: formatPrice(price), size: formatSize(size), fee: formatCash(fee) },
    })),
  );
  expect(await company.get('/portfolio')).toMatchObject({
    cash: formatCash(account.risk.cash()),
    equity: formatCash(account.risk.equity()),
  });
});
