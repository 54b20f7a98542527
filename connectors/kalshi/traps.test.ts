import { verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { readFill } from './account/records.ts';
import { delta, snapshot, START_MS } from './frames.fixtures.ts';
import { readBook } from './markets/book-poller.ts';
import {
  DAY_MS,
  error,
  fillRow,
  key,
  marketRow,
  orderRow,
  scripted,
  terms,
  until,
} from './venue.fixtures.ts';

// Each test is a way in which another program has gone wrong at Kalshi.

const CREATE = 'POST /portfolio/events/orders';

test('the retired order route: all four sides go to the current one, and a 410 raises the alarm', async () => {
  const kalshi = await scripted();
  for (const outcome of ['yes', 'no']) {
    for (const side of ['buy', 'sell']) await kalshi.account.send(await kalshi.prepared({ outcome, side }));
  }
  expect(
    kalshi.requests.map(({ method, path, body }) => `${method} ${path} ${body.side} ${body.price}`),
  ).toEqual(['bid 0.40', 'ask 0.40', 'ask 0.60', 'bid 0.60'].map((order) => `${CREATE} ${order}`));
  kalshi.routes[CREATE] = error(410, 'deprecated_v1_order_endpoint');
  await kalshi.account.send(await kalshi.prepared());
  expect(kalshi.reports.at(-1).kind).toBe('refused');
  expect(kalshi.account.holdOn(terms)).toMatch(/retired the order route/);
  expect(kalshi.lines.at(-1)).toMatch(/"level":50.*retired/);
});

test('every order reads side=yes: direction comes from book_side alone', () => {
  expect(readFill(fillRow({ side: 'yes', action: 'buy', book_side: 'ask' })).outcome).toBe('no');
  expect(readFill(fillRow({ side: 'yes', action: 'sell', book_side: 'bid' }))).toMatchObject({
    outcome: 'yes',
    side: 'buy',
  });
  expect(() => readFill(fillRow({ side: 'yes', action: 'buy', book_side: undefined }))).toThrow(
    'book_side is missing',
  );
});

test('a success with no order id: the order is unknown', async () => {
  const kalshi = await scripted();
  for (const body of [{ fill_count: '0', remaining_count: '1' }, { order_id: 'v-1' }, '<html>', '']) {
    kalshi.routes[CREATE] = [201, body];
    await kalshi.account.send(await kalshi.prepared());
  }
  expect(kalshi.reports.map(({ kind }) => kind)).toEqual(Array(4).fill('unknown'));
});

test('asks not derived: a YES ask is one minus a NO bid', () => {
  const no_dollars = [
    ['0.10', '1'],
    ['0.55', '7'],
  ];
  expect(readBook({ orderbook_fp: { no_dollars } })).toEqual({
    bids: [],
    asks: [
      [450_000, 7e6],
      [900_000, 1e6],
    ],
  });
});

test('pending orders as positions: a resting order gives no fill, and every page of positions is read', async () => {
  const kalshi = await scripted();
  await kalshi.account.send(await kalshi.prepared({ type: 'rest', expiresAtMs: Date.now() + 60_000 }));
  expect(kalshi.reports).toMatchObject([{ kind: 'order', state: 'open', matched: 0 }]);
  const page = (ticker, cursor) => ({
    market_positions: [{ ticker, position_fp: '1', market_exposure_dollars: '0.4' }],
    cursor,
  });
  kalshi.routes['GET /portfolio/positions'] = ({ query }) =>
    query.cursor ? page('B', '') : page('A', 'next');
  expect((await kalshi.account.readHoldings()).positions).toHaveLength(2);
  kalshi.routes['GET /portfolio/positions'] = page('A', 'next');
  await expect(kalshi.account.readHoldings()).rejects.toThrow('pages of /portfolio/positions repeat');
});

test('a removed field that defaults to 50: a missing one is an error', () => {
  for (const name of ['yes_price_dollars', 'count_fp', 'fee_cost', 'is_taker', 'order_id', 'created_time']) {
    expect(() => readFill(fillRow({ [name]: undefined }))).toThrow(`${name} is missing`);
  }
});

test('combo asks of 1.0000: combos are left out, and 0 and 1 are no quote', async () => {
  const kalshi = await scripted();
  kalshi.data.markets = [marketRow('KXMVE-1')];
  const found = await kalshi.markets.discover({ watchlist: ['KXMVE-1'], filters: [{ marketsMax: 5 }] });
  expect(found).toMatchObject({
    markets: [],
    warnings: expect.arrayContaining(['KXMVE-1 is left out: it is a combo.']),
  });
  expect(kalshi.requests.at(-1).query.mve_filter).toBe('exclude');
  const empty = [['0.0000', '5']];
  expect(readBook({ orderbook_fp: { yes_dollars: empty, no_dollars: empty } })).toEqual({
    bids: [],
    asks: [],
  });
});

test("closed here but open there: holdings are Kalshi's, and an unreadable one is never dropped", async () => {
  const kalshi = await scripted();
  const rows = [{ ticker: 'A', position_fp: '-2.50', market_exposure_dollars: '1.5' }];
  kalshi.routes['GET /portfolio/positions'] = { market_positions: rows };
  expect((await kalshi.account.readHoldings()).positions).toEqual([
    { marketId: 'kalshi:A', outcome: 'no', size: 2.5e6, cost: 1.5e6 },
  ]);
  rows.push({ ticker: 'B', position: 3 });
  await expect(kalshi.account.readHoldings()).rejects.toThrow('position_fp is missing');
});

test('one book for YES and NO: a fill on the ask is NO at the mirrored price', () => {
  expect(readFill(fillRow({ book_side: 'ask' }))).toMatchObject({
    outcome: 'no',
    side: 'buy',
    price: 600_000,
  });
});

test('REST fills lack our id: they are joined on order_id', async () => {
  const kalshi = await scripted();
  const { id } = await kalshi.prepared();
  kalshi.routes['GET /portfolio/fills'] = {
    fills: [
      fillRow({ trade_id: 't-2', order_id: 'v-2' }),
      fillRow({ created_time: new Date(Date.now() - 50).toISOString() }),
    ],
  };
  kalshi.routes['GET /portfolio/orders/v-1'] = { order: orderRow(id) };
  kalshi.routes['GET /portfolio/orders/v-2'] = { order: orderRow('', { order_id: 'v-2' }) };
  await kalshi.account.backfill(Date.now() - 60_000);
  expect(kalshi.reports.map(({ fill }) => [fill.venueOrderId, fill.orderId])).toEqual([
    ['v-1', id],
    ['v-2', undefined],
  ]);
});

test('market orders were abolished: an immediate order is an IOC with a limit', async () => {
  const { id, request } = await (await scripted({ subaccount: 4 })).prepared();
  expect(request).toEqual({
    ...{ ticker: 'A', client_order_id: id, side: 'bid', price: '0.40', count: '10', subaccount: 4 },
    ...{ time_in_force: 'immediate_or_cancel', self_trade_prevention_type: 'taker_at_cross' },
  });
});

test('price scaling: units are never guessed', () => {
  expect(() => readFill(fillRow({ yes_price_dollars: undefined, yes_price: 40 }))).toThrow('is missing');
  expect(() => readFill(fillRow({ yes_price_dollars: '40' }))).toThrow('a price from 0 to 1');
  expect(() => readBook({ orderbook_fp: { yes: [[40, 5]] } })).toThrow('neither yes_dollars');
});

test('orders are archived before fills: each has its own cutoff', async () => {
  const kalshi = await scripted();
  const sentAtMs = Date.now() - 20 * DAY_MS;
  const order = await kalshi.prepared({}, { atMs: sentAtMs, sendByMs: sentAtMs });
  kalshi.routes['GET /historical/orders'] = {
    orders: [orderRow(order.id, { status: 'executed', fill_count_fp: '10' })],
  };
  kalshi.routes['GET /portfolio/fills'] = { fills: [fillRow()] };
  await kalshi.account.inquire(order);
  expect(kalshi.reports).toMatchObject([{ state: 'filled' }, { fill: { orderId: order.id } }]);
});

test('a cancel that 404s or fails: no error closes an order', async () => {
  const kalshi = await scripted();
  const order = await kalshi.prepared({}, { venueOrderId: 'v-1' });
  await kalshi.account.cancel(order);
  expect(kalshi.reports).toEqual([]);
  kalshi.routes['GET /portfolio/orders/v-1'] = { order: orderRow(order.id) };
  await kalshi.account.cancel(order);
  kalshi.routes['DELETE /portfolio/events/orders/v-1'] = (_, response) => void response.destroy();
  await kalshi.account.cancel(order);
  expect(kalshi.reports.map(({ state }) => state)).toEqual(['open', 'open']);
});

test('book deltas that run seconds late: the book is distrusted', async () => {
  const kalshi = await scripted();
  await kalshi.follow('A');
  const aged = (ageMs, seq) => delta('A', (Date.now() - ageMs - START_MS) / 1_000, 'yes', '0.3', '1', seq);
  kalshi.push(snapshot('A', [], []), aged(0, 2), aged(20_000, 3));
  await until(() => expect(kalshi.board.get('kalshi:A').book.fault).toMatch(/late/));
});

test('reduce_only cannot rest: an immediate exit has it, and a resting one expires', async () => {
  const { prepared } = await scripted();
  expect((await prepared({ side: 'sell' }, { reduces: true })).request.reduce_only).toBe(true);
  const { request } = await prepared(
    { side: 'sell', type: 'rest', expiresAtMs: 1_800_000_000_000 },
    { reduces: true },
  );
  expect(request).toMatchObject({ expiration_time: 1_800_000_000, cancel_order_on_pause: true });
  expect(request).not.toHaveProperty('reduce_only');
});

test('the body in the signed text: only time, method and path are signed', async () => {
  const kalshi = await scripted();
  await kalshi.account.send(await kalshi.prepared());
  const [{ headers }] = kalshi.requests;
  const signed = Buffer.from(
    `${headers['kalshi-access-timestamp']}POST/trade-api/v2/portfolio/events/orders`,
  );
  expect(
    verify(null, signed, key.privateKey, Buffer.from(headers['kalshi-access-signature'], 'base64')),
  ).toBe(true);
});

test("a per-contract fee taken once: the fill's whole fee_cost is reported, and the average is not", async () => {
  const kalshi = await scripted();
  kalshi.routes[CREATE] = [
    201,
    { order_id: 'v-1', fill_count: '10', remaining_count: '0', average_fee_paid: '0.0168' },
  ];
  kalshi.routes['GET /portfolio/orders/v-1'] = {
    order: orderRow('', { status: 'executed', fill_count_fp: '10' }),
  };
  kalshi.routes['GET /portfolio/fills'] = { fills: [fillRow()] };
  const order = await kalshi.prepared();
  await kalshi.account.send(order);
  await kalshi.account.inquire(order);
  expect(kalshi.reports.flatMap(({ fill }) => fill?.fee ?? [])).toEqual([168_000]);
});
