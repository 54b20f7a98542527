import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { error, fillRow, iso, key, marketRow, orderRow, scripted, terms, until } from '../venue.fixtures.ts';

const CREATE = 'POST /portfolio/events/orders';

test.each([
  [error(400, 'never_seen_before'), 'refused', undefined],
  [error(404, 'insufficient_shard_balance'), 'refused', undefined],
  [error(409, 'fill_or_kill_insufficient_resting_volume'), 'refused', undefined],
  [[429, { error: 'too many requests' }], 'refused', undefined],
  [error(401, 'authentication_error', 'NOT_FOUND'), 'refused', /refuses this key/],
  [error(401, 'header_timestamp_expired'), 'refused', /clock/],
  [error(403, 'insufficient_scope:_write::trade_required'), 'refused', /refuses this key/],
  [error(403, 'Not available in your state'), 'refused', /refuses this location/],
  [error(409, 'order_already_exists'), 'unknown', undefined],
  [error(408, 'context_canceled'), 'unknown', undefined],
  [error(503, 'authentication_error'), 'unknown', undefined],
  [[302, ''], 'unknown', undefined],
  [(_, response) => void response.destroy(), 'unknown', undefined],
])('an order answered with %j is %s, and is sent once', async (answer, kind, hold) => {
  const kalshi = await scripted();
  kalshi.routes[CREATE] = answer;
  await kalshi.account.send(await kalshi.prepared());
  expect(kalshi.reports).toMatchObject([{ kind }]);
  expect(kalshi.requests).toHaveLength(1);
  expect(kalshi.account.holdOn(terms)).toEqual(hold && expect.stringMatching(hold));
  expect(kalshi.connection.health().state === 'blocked').toBe(String(hold).includes('refuses'));
});

test('an order with no reply in time is unknown, and one past its send-by time never leaves', async () => {
  const kalshi = await scripted({ requestTimeoutMs: 50 });
  await kalshi.account.send(await kalshi.prepared({}, { sendByMs: Date.now() - 1 }));
  expect(kalshi.requests).toEqual([]);
  kalshi.routes[CREATE] = () => undefined;
  await kalshi.account.send(await kalshi.prepared());
  expect(kalshi.reports.map(({ kind }) => kind)).toEqual(['refused', 'unknown']);
});

test('terms that Kalshi cannot take are refused, and a fraction can be closed but not opened', async () => {
  const { prepared } = await scripted();
  await expect(prepared({ price: 405_000 })).rejects.toThrow('0.405 is not on its price grid');
  await expect(prepared({ size: 1_000 })).rejects.toThrow('hundredths');
  await expect(prepared({ size: 1.5e6 })).rejects.toThrow('whole contracts');
  await expect(prepared({ type: 'rest' })).rejects.toThrow('needs an expiry');
  expect((await prepared({ size: 1.5e6, side: 'sell' })).request.count).toBe('1.5');
});

test('a pause holds orders until the status says that it is over', async () => {
  const kalshi = await scripted({ exchangeStatusMs: 10 });
  kalshi.routes[CREATE] = error(409, 'trading_is_paused');
  kalshi.routes['GET /exchange/status'] = { exchange_active: true, trading_active: false };
  await kalshi.account.send(await kalshi.prepared());
  expect(kalshi.account.holdOn(terms)).toBe('Kalshi has paused trading');
  kalshi.routes['GET /exchange/status'] = { exchange_active: true, trading_active: true };
  await until(() => expect(kalshi.account.holdOn(terms)).toBeUndefined());
});

test('collateral return holds every order, and a lapsed location holds sports', async () => {
  const [netting, lapsed] = [await scripted(), await scripted()];
  netting.routes['GET /portfolio/subaccounts/netting'] = {
    netting_configs: [{ subaccount_number: 0, enabled: true }],
  };
  lapsed.routes['GET /api_keys'] = { api_keys: [], api_key_region_expiration_ts: 1_700_000_000 };
  lapsed.data.series[0].category = 'Sports';
  await lapsed.follow('A');
  for (const { account } of [netting, lapsed]) account.listen();
  await until(() => expect(netting.account.holdOn(terms)).toMatch(/collateral return/));
  await until(() => expect(lapsed.account.holdOn(terms)).toMatch(/location/));
  expect(lapsed.account.holdOn({ ...terms, marketId: 'kalshi:B' })).toBeUndefined();
});

test('orders leave room for cancels, which name the market and subaccount and need only our id', async () => {
  const kalshi = await scripted({ subaccount: 2 });
  const order = await kalshi.prepared({}, { venueOrderId: '' });
  kalshi.routes['GET /portfolio/orders'] = {
    orders: [orderRow('other', { order_id: 'v-0' }), orderRow(order.id)],
  };
  kalshi.routes['DELETE /portfolio/events/orders/v-1'] = {};
  kalshi.routes['GET /portfolio/orders/v-1'] = {
    order: orderRow(order.id, { status: 'canceled', fill_count_fp: '3' }),
  };
  expect(Array.from({ length: 10 }, () => kalshi.account.admit()).lastIndexOf(true)).toBe(7);
  await kalshi.account.cancel(order);
  expect(kalshi.requests.filter(({ method }) => method === 'DELETE').map(({ query }) => query)).toEqual([
    { market_ticker: 'A', subaccount: '2' },
  ]);
  expect(kalshi.reports.at(-1)).toMatchObject({ orderId: order.id, state: 'cancelled', matched: 3e6 });
});

test.each([
  ['long past its window', -120_000, 0, {}, 'absent'],
  ['just past its window', -35_000, 0, {}, undefined],
  ['long past, but the records are stale', -120_000, -100_000, {}, 'unfound'],
  ['long past, but Kalshi once named it', -120_000, 0, { venueOrderId: 'v-1' }, 'unfound'],
])('an order that is not listed, %s', async (_, sendByOffsetMs, asOfOffsetMs, more, kind) => {
  const kalshi = await scripted();
  kalshi.routes['GET /exchange/user_data_timestamp'] = { as_of_time: iso(asOfOffsetMs) };
  await kalshi.account.inquire(await kalshi.prepared({}, { sendByMs: Date.now() + sendByOffsetMs, ...more }));
  expect(kalshi.reports).toMatchObject(kind ? [{ kind }] : []);
  expect(kalshi.requests.every(({ method }) => method === 'GET')).toBe(true);
});

test('one miss, or a list that fails, does not make an order absent', async () => {
  const kalshi = await scripted();
  const order = await kalshi.prepared({}, { sendByMs: Date.now() - 120_000 });
  kalshi.routes['GET /portfolio/orders'] = error(404, 'not_found');
  await kalshi.account.inquire(order);
  const lists = [[], [], [], [orderRow(order.id)]];
  kalshi.routes['GET /portfolio/orders'] = () => ({ orders: lists.shift() });
  await kalshi.account.inquire(order);
  expect(kalshi.reports).toMatchObject([{ kind: 'order', state: 'open' }]);
});

test('the private stream skips what is malformed or is not ours, and asks for a backfill', async () => {
  const kalshi = await scripted();
  kalshi.account.listen();
  await until(() => expect(kalshi.reconnects).toBe(1));
  const fill = (more) => ({ type: 'fill', msg: fillRow(more) });
  const expired = orderRow('', {
    status: 'canceled',
    expiration_time: iso(-9),
    last_updated_ts_ms: Date.now(),
  });
  kalshi.push(
    '{"type":"fi',
    fill({ fee_cost: 'free' }),
    fill({ subaccount: 5 }),
    { type: 'invented' },
    fill(),
  );
  kalshi.push({ type: 'user_order', msg: expired });
  await until(() => expect(kalshi.reports).toMatchObject([{ fill: { key: 't-1' } }, { state: 'expired' }]));
  expect(kalshi.reconnects).toBe(3);
  kalshi.push({ type: 'error', msg: { code: 25, msg: 'too slow' } });
  await until(() => expect(kalshi.reconnects).toBe(4));
});

test('a backfill reports the fills that it can read, and then fails for one that it cannot', async () => {
  const kalshi = await scripted();
  kalshi.routes['GET /portfolio/fills'] = { fills: [fillRow({ count_fp: 'ten' }), fillRow()] };
  await expect(kalshi.account.backfill(Date.now() - 60_000)).rejects.toThrow('count_fp is "ten"');
  expect(kalshi.reports).toHaveLength(1);
});

test('a backfill settles followed markets, a scalar one exactly, and halts on an unknown result', async () => {
  const kalshi = await scripted();
  kalshi.data.markets.push(marketRow('C'));
  await kalshi.follow('A', 'B', 'C');
  kalshi.data.markets[1] = marketRow('B', {
    status: 'finalized',
    result: 'scalar',
    settlement_value_dollars: '0.5970',
  });
  const results = Object.entries({ A: 'yes', B: 'scalar', C: 'void', UNFOLLOWED: 'no' });
  kalshi.routes['GET /portfolio/settlements'] = {
    settlements: results.map(([ticker, market_result]) => ({ ticker, market_result, value: 59 })),
  };
  await kalshi.account.backfill(Date.now());
  const settled = kalshi.events.filter(({ kind }) => kind === 'settled');
  expect(Object.fromEntries(settled.map(({ marketId, payout }) => [marketId, payout]))).toEqual({
    'kalshi:A': 1e6,
    'kalshi:B': 597_000,
  });
  expect(kalshi.account.holdOn(terms)).toMatch(/kalshi:C .* "void"/);
});

test("cash by shard is the subaccount's own, though the breakdown sums them all", async () => {
  const kalshi = await scripted({ subaccount: 1 });
  const balance_breakdown = [0, 3].map((exchange_index) => ({ exchange_index, balance: '100' }));
  kalshi.routes['GET /portfolio/balance'] = ({ query }) => ({
    balance_dollars: { 0: '20', 3: '10.5' }[query.exchange_index] ?? '30.5',
    balance_breakdown,
  });
  expect(await kalshi.account.readHoldings()).toEqual({
    cash: 30.5e6,
    cashByShard: { 0: 20e6, 3: 10.5e6 },
    positions: [],
  });
});

test('an account is named by its user where Kalshi tells, and otherwise by its key', async () => {
  const kalshi = await scripted({ subaccount: 2 });
  kalshi.routes['GET /communications/id'] = error(403, 'subaccount_is_restricted_by_API_key');
  expect(await kalshi.account.identify()).toMatch(/^kalshi:custom:key-\w{16}:2$/);
  expect(kalshi.account.holdOn(terms)).toBeUndefined();
  kalshi.routes['GET /communications/id'] = { communications_id: 'c-7' };
  expect(await kalshi.account.identify()).toBe('kalshi:custom:c-7:2');
});

test('no error, report, diagnosis or log line holds the key or a signature', async () => {
  const kalshi = await scripted();
  const { account, connection, routes } = kalshi;
  routes[CREATE] = routes['GET /portfolio/orders'] = (_, response) => void response.destroy();
  routes['GET /portfolio/balance'] = error(401, 'authentication_error', 'INCORRECT_API_KEY_SIGNATURE');
  const order = await kalshi.prepared();
  const calls = [
    account.send(order),
    account.cancel(order),
    account.backfill(Date.now()),
    account.readHoldings(),
  ];
  const outcomes = await Promise.allSettled([...calls, connection.diagnose()]);
  const said = inspect([order, outcomes, kalshi.reports, kalshi.lines, connection, connection.health()], {
    depth: 9,
  });
  expect(said).toMatch(/INCORRECT_API_KEY_SIGNATURE[^]*A cancel at Kalshi failed/);
  const signatures = kalshi.requests.map(({ headers }) => headers['kalshi-access-signature']);
  for (const secret of [key.privateKey.split('\n')[1], ...signatures]) expect(said).not.toContain(secret);
});
