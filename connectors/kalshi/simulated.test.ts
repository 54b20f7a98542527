import { expect, onTestFinished, test } from 'vitest';
import { formatCash, parseDecimal } from '#base/money/index.ts';
import { startKalshiSimulator } from '../simulators/kalshi/index.ts';
import { readKalshiKey, runDemoChecks } from './index.ts';
import { connect, DAY_MS, pace, until } from './venue.fixtures.ts';

const everything = { watchlist: [], filters: [{ marketsMax: 100 }] };
// The simulator keeps Kalshi's limit on reads of the balance.
const simulatedPace = { ...pace, balanceCallsPerSecond: 4, rereadMs: 50 };

async function simulated(keyTerms) {
  const simulator = await startKalshiSimulator({ moving: false });
  onTestFinished(() => simulator.close());
  const { control, url: endpoint } = simulator;
  control.setTier('premier');
  const key = readKalshiKey({
    ...(keyTerms ? control.addKey(keyTerms) : simulator),
    subaccount: keyTerms?.subaccount,
  });
  const options = { endpoint, key, pace: simulatedPace };
  return Object.assign(connect(options), { control, options });
}

async function trading(keyTerms) {
  const kalshi = await simulated(keyTerms);
  const { markets } = await kalshi.markets.discover(everything);
  const listed = markets.find(({ market }) => market.shard === 3);
  const { market } = listed;
  kalshi.control.setBook(market.id, {
    bids: [{ price: '0.40', size: '100' }],
    asks: [{ price: '0.45', size: '100' }],
  });
  kalshi.markets.follow([listed]);
  kalshi.account.listen();
  await until(() => expect([kalshi.board.get(market.id).book.ask, kalshi.reconnects]).toEqual([450_000, 1]));
  async function place(terms) {
    const order = await kalshi.prepared(terms, { market });
    await kalshi.account.send(order);
    return order;
  }
  const fills = () => kalshi.reports.flatMap(({ fill }) => fill ?? []);
  return Object.assign(kalshi, { market, place, fills });
}

test('all four sides trade, the socket and a backfill give the same fills, and a scalar result is exact', async () => {
  const { account, control, market, place, fills, reports, events } = await trading();
  const cashBefore = parseDecimal(control.records().cash);
  await place({ outcome: 'yes', side: 'buy', price: 450_000 });
  await place({ outcome: 'yes', side: 'sell', price: 400_000 });
  await place({ outcome: 'no', side: 'buy', price: 600_000, type: 'fok' });
  await place({ outcome: 'no', side: 'sell', price: 550_000, size: 2.5e6 });
  await until(() => expect(fills()).toHaveLength(4));
  const streamed = fills();
  expect(streamed.map(({ outcome, price }) => `${outcome} ${price}`)).toEqual([
    'yes 450000',
    'no 600000',
    'no 600000',
    'yes 450000',
  ]);
  reports.length = 0;
  await account.backfill(0);
  expect(fills()).toEqual(streamed);

  const spent = streamed.reduce((sum, { price, size, fee }) => sum + (price * size) / 1e6 + fee, 0);
  const holdings = await account.readHoldings();
  expect(holdings).toMatchObject({
    cash: cashBefore - spent + 12.5e6,
    positions: [{ outcome: 'no', size: 7.5e6 }],
  });
  control.settle(market.id, '0.597');
  await until(() => expect(events.at(-1)).toMatchObject({ kind: 'settled', payout: 597_000 }));
});

test("an order whose reply was lost is cancelled by our id, on its own shard and in a locked key's subaccount", async () => {
  const { account, control, place, reports, options } = await trading({ subaccount: 2 });
  control.fund('20', { shard: 3, subaccount: 2 });
  control.failNext('lostReply', { method: 'POST' });
  const order = await place({ type: 'post-only', expiresAtMs: Date.now() + 60_000 });
  expect(reports).toContainEqual(expect.objectContaining({ kind: 'unknown' }));
  const successor = connect(options);
  await successor.account.cancel(order);
  expect(successor.reports.at(-1)).toMatchObject({ orderId: order.id, state: 'cancelled' });
  expect(await account.readHoldings()).toMatchObject({ cash: 20e6, cashByShard: { 0: 0, 3: 20e6 } });
});

test('a book is right again after a gap, a malformed frame and a dropped socket', async () => {
  const { control, market, board, events } = await trading();
  const faults = [
    () => control.failNext('gap'),
    () => control.failNext('malformedFrame'),
    () => control.dropSockets(),
  ];
  for (const [index, inject] of faults.entries()) {
    inject();
    control.setBook(market.id, {
      bids: [{ price: `0.3${index}`, size: '7' }],
      asks: [{ price: `0.6${index}`, size: '9' }],
    });
    const depth = { bids: [[300_000 + index * 10_000, 7e6]], asks: [[600_000 + index * 10_000, 9e6]] };
    await until(() => expect(board.get(market.id).book.depth()).toEqual(depth));
  }
  expect(events.filter(({ kind }) => kind === 'gap')).toHaveLength(3);
});

test('markets are found across pages, have candles, and are polled without a key', async () => {
  const { control, markets, options } = await simulated();
  const found = await markets.discover(everything);
  expect(found.warnings).toEqual([]);
  control.setPageRowsMax(5);
  expect(await markets.discover(everything)).toEqual(found);
  const [{ market }] = found.markets;
  const candles = await markets.candles(market, { fromMs: Date.now() - DAY_MS, toMs: Date.now() }, 60);
  expect(candles.length).toBeGreaterThan(0);
  const keyless = connect({ endpoint: options.endpoint });
  keyless.markets.follow(found.markets.slice(0, 2));
  await until(() =>
    expect(keyless.events).toContainEqual(expect.objectContaining({ marketId: market.id, sampled: true })),
  );
});

test('two keys of one account have one name, and a sound account passes every check', async () => {
  const { account, connection, control, options } = await simulated();
  const nameOf = (terms) =>
    connect({ ...options, key: readKalshiKey(control.addKey(terms)) }).account.identify();
  expect(await nameOf({})).toBe(await account.identify());
  expect(await nameOf({ newAccount: true })).not.toBe(await account.identify());
  control.fund('5', { shard: 2 });
  expect((await connection.diagnose()).filter(({ status }) => status !== 'ok')).toEqual([]);
});

test('the demo checks leave nothing open, and warn only of what one run cannot show', async () => {
  const { control, options, log } = await simulated({ algorithm: 'ed25519' });
  for (const { market } of (await connect(options).markets.discover(everything)).markets) {
    control.setBook(market.id, {
      bids: [{ price: '0.40', size: '100' }],
      asks: [{ price: '0.45', size: '100' }],
    });
  }
  const found = await runDemoChecks(options, log);
  const unconfirmed = found.filter(({ status }) => status !== 'ok');
  expect(unconfirmed).toMatchObject(
    ['RSA key', 'maker fee', 'scalar settlement'].map((check) => ({
      check,
      status: 'warning',
      detail: expect.stringMatching('one run'),
    })),
  );
  expect(found).toHaveLength(15);
  const { positions, orders } = control.records();
  expect([positions, orders.filter(({ status }) => /open|resting/.test(status))]).toEqual([[], []]);
});

test('the demo checks judge a past maker fee and a past scalar settlement', async () => {
  const { control, market, place, options, log, fills } = await trading();
  control.setEventFees(market.id, 'quadratic_with_maker_fees', '0.5');
  await place({ type: 'rest', price: 420_000, expiresAtMs: Date.now() + 60_000 });
  control.setBook(market.id, { bids: [], asks: [{ price: '0.42', size: '100' }] });
  await until(() => expect(fills()).toHaveLength(1));
  control.settle(market.id, '0.597');
  expect((await runDemoChecks(options, log)).slice(-2)).toMatchObject([
    { status: 'ok', detail: expect.stringContaining(`cost ${formatCash(fills()[0].fee)}`) },
    { status: 'ok', detail: expect.stringContaining('paid 5.97') },
  ]);
});
