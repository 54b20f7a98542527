import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { parseDecimal } from '#base/money/index.ts';
import { connect, levels, soon } from './connection.fixtures.ts';

const RESTING = { type: 'rest', price: '0.41' };

test('nothing is requested until something is asked for, and preparing asks for nothing', async () => {
  const { wire, markets, market, prepare, account, key } = await connect({ heartbeat: true });
  markets.follow([]);
  expect([await markets.lookUp([]), await account.identify()]).toEqual([[], `custom:${key.funder}`]);
  expect(wire.requests).toEqual([]);
  const where = await market();
  wire.requests.length = 0;
  expect((await prepare(where)).request.owner).toBe('');
  expect(wire.requests).toEqual([]);
});

test("a walk through the book is one fill, and the fills add up to the venue's holdings", async () => {
  const { control, market, place, listen, fills, last, account } = await connect({
    conditions: { statusPrefixes: true },
  });
  await listen();
  const [where, before] = [await market(), await account.readHoldings()];
  control.setBook(where.id, { bids: levels(['0.60', '5'], ['0.50', '5']), asks: [] });
  const order = await place(where, { outcome: 'no', price: '0.50', size: '20' });
  expect(last(order)).toMatchObject({ state: 'cancelled', matched: 10e6 });
  await soon(() =>
    expect(fills().at(-1)).toMatchObject({ status: 'confirmed', price: 450_000, fee: 122_500 }),
  );
  expect(new Set(fills().map(({ key }) => key)).size).toBe(1);
  control.settle(where.id, '0');
  const position = { marketId: where.id, outcome: 'no', size: 10e6, cost: 4.5e6 };
  expect(await account.readHoldings()).toEqual({ cash: before.cash - 4_622_500, positions: [position] });
  control.redeem();
  expect(await account.readHoldings()).toEqual({ cash: parseDecimal(control.records().cash), positions: [] });
});

test('a trade by hand in a market that is not followed is reported', async () => {
  const { control, account, fills } = await connect();
  await account.readHoldings();
  const { marketId } = control.markets().find(({ status }) => status === 'open')!;
  control.tradeByHand({ marketId, outcome: 'no', side: 'buy', size: '7' });
  await account.backfill(0);
  expect(fills()).toMatchObject([{ marketId, outcome: 'no', side: 'buy', size: 7e6, orderId: undefined }]);
});

test('a delayed order is open until its delay is over', async () => {
  const { control, market, place, last, account } = await connect();
  const where = await market();
  control.setMarket(where.id, { delaySeconds: 0.1 });
  const order = await place(where);
  expect(last(order)).toMatchObject({ state: 'open', matched: 0 });
  await soon(async () => expect(await account.inquire(order).then(() => last(order).state)).toBe('filled'));
});

test.each(['shown', 'missing'])(
  'a cancel ends an order where finished ones are %s',
  async (finishedOrders) => {
    const { market, place, last, account } = await connect({ conditions: { finishedOrders } });
    const order = await place(await market(), RESTING);
    await account.cancel(order);
    expect(last(order)).toMatchObject({ orderId: order.id, state: 'cancelled', matched: 0 });
  },
);

test('an order is not sent after its time, even if that passes while the checks run', async () => {
  const { market, prepare, account, last, wire } = await connect();
  const order = { ...(await prepare(await market())), sendByMs: Date.now() + 20 };
  wire.answers.set('GET /version', () => sleep(30));
  await account.send(order);
  expect([last(order).kind, wire.sent('POST /order')]).toEqual(['refused', []]);
});

test('an order that never arrived is unfound after repeated misses, and never absent', async () => {
  const { control, market, place, account, heard } = await connect();
  control.failNext('lostRequest', { method: 'POST', path: '/order' });
  const order = { ...(await place(await market())), sendByMs: 0 };
  await account.inquire(order);
  expect(heard.reports.map(({ kind }) => kind)).toEqual(['unknown']);
  await soon(async () =>
    expect(await account.inquire(order).then(() => heard.reports.at(-1).kind)).toBe('unfound'),
  );
});

const accepted = { success: true, errorMsg: '', status: 'live' };
test.each([
  ['another id', { body: { ...accepted, orderID: '0x12' } }, 'unknown', true, true],
  ['no id', { body: accepted }, 'unknown', false, false],
  ['half a reply', { body: '{"success":tr' }, 'unknown', false, false],
  ['context canceled', { httpStatus: 400, body: { error: 'context canceled' } }, 'unknown', false, false],
  ['a bare 429', { httpStatus: 429, headers: { 'retry-after': '60' }, body: '' }, 'unknown', true, true],
  [
    "the order limit's 429",
    { httpStatus: 429, headers: { 'poly-ratelimit-remaining': '0', 'retry-after': '60' }, body: '' },
    'refused',
    true,
    true,
  ],
  [
    'a restart',
    { httpStatus: 425, headers: { 'retry-after': '60' }, body: 'not ready' },
    'unknown',
    true,
    true,
  ],
  [
    'post-only mode',
    { httpStatus: 503, body: { error: 'no', code: 'post_only_mode' } },
    'unknown',
    true,
    false,
  ],
  ['cancel-only mode', { httpStatus: 503, body: { error: 'Now cancel-only' } }, 'unknown', true, true],
])('after %s', async (_, answer, kind, holdsTaking, holdsPosting) => {
  const { wire, market, place, last, account } = await connect();
  wire.answers.set('POST /order', () => answer);
  const order = await place(await market());
  const isHeld = (type) => account.holdOn({ ...order.terms, type }) !== undefined;
  expect([last(order).kind, isHeld('ioc'), isHeld('post-only')]).toEqual([kind, holdsTaking, holdsPosting]);
  expect(wire.sent('POST /order')).toHaveLength(1);
});

test('a restart is followed by a time of post-only orders', async () => {
  const { wire, market, place, account } = await connect();
  wire.answers.set('POST /order', () => ({ httpStatus: 425, headers: { 'retry-after': '0.02' }, body: '' }));
  const { terms } = await place(await market());
  await soon(() => expect(account.holdOn({ ...terms, type: 'post-only' })).toBeUndefined());
  expect(account.holdOn(terms)).toContain('only post-only');
});

test('a closed-only account may only sell, and an unreadable geoblock holds everything', async () => {
  const closed = await connect({ conditions: { closedOnly: true } });
  await closed.account.backfill(0);
  const holds = ['buy', 'sell'].map((side) => closed.account.holdOn({ side } as any));
  expect(holds).toEqual([expect.stringContaining('only close'), undefined]);

  const { wire, market, place, account } = await connect();
  wire.answers.set('GET /api/geoblock', () => ({ body: {} }));
  expect(account.holdOn((await place(await market())).terms)).toContain('blocked is missing');
  expect(wire.sent('POST /order')).toEqual([]);
});

test('a 401 corrects the clock without sending the order again, and a second one stops trading', async () => {
  const { control, wire, market, place, last, account, connection } = await connect();
  const where = await market();
  await account.readHoldings();
  control.setConditions({ clockAheadMs: 3_600_000 });
  expect([last(await place(where)).kind, last(await place(where, RESTING)).state]).toEqual([
    'refused',
    'open',
  ]);
  wire.answers.set('GET /data/orders', () => ({ httpStatus: 401, body: { error: 'no such key' } }));
  await expect(account.backfill(0)).rejects.toMatchObject({ code: 'forbidden' });
  expect(connection.health()).toEqual({
    state: 'blocked',
    detail: 'Polymarket refuses this key: no such key',
  });
});

test('with no room left for orders, a cancel still goes', async () => {
  const { market, place, last, account } = await connect();
  const order = await place(await market(), RESTING);
  expect(Array.from({ length: 200 }, () => account.admit())).toContain(false);
  await account.cancel(order);
  expect(last(order).state).toBe('cancelled');
});

test('a failure on the socket voids nothing by itself, and a missed confirmation is fetched', async () => {
  const { wire, market, place, listen, fills } = await connect();
  await listen();
  wire.alter = (text) => (text.includes('CONFIRMED') ? undefined : text.replace('"MATCHED"', '"FAILED"'));
  await place(await market());
  await soon(() => expect(fills().at(-1)?.status).toBe('confirmed'));
  expect(fills().map(({ status }) => status)).not.toContain('voided');
});

test('a malformed account message is skipped, and like a lost socket asks for a backfill', async () => {
  const { control, wire, listen, heard } = await connect();
  await listen();
  const order = { event_type: 'order', id: '0x1', status: 'LIVE', size_matched: 'many' };
  [order, { event_type: 'trade' }, '{"event_', { event_type: 'novel' }, null].forEach(
    wire.socket('user').inject,
  );
  await soon(() => expect(heard.reconnects).toBe(4));
  control.dropSockets();
  await soon(() => expect(heard.reconnects).toBe(5));
  expect(heard.reports).toEqual([]);
});

test('the heartbeat starts with listening, and takes the id that a refusal names', async () => {
  const { wire, account, listen } = await connect({ heartbeat: true });
  const ids = () => wire.sent('POST /v1/heartbeats').map(({ body }) => JSON.parse(body).heartbeat_id);
  wire.answers.set('POST /v1/heartbeats', () => ({
    httpStatus: ids().length === 1 ? 400 : 200,
    body: { heartbeat_id: `beat-${ids().length}` },
  }));
  await account.readHoldings();
  expect(ids()).toEqual([]);
  await listen();
  await soon(() => expect(ids().slice(0, 3)).toEqual(['', 'beat-1', 'beat-2']));
});

test('a sound account passes every check, and sends no heartbeat unless it chose to', async () => {
  const { connection, wire, listen } = await connect();
  await listen();
  const checks = await connection.diagnose();
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(checks.filter(({ check }) => check.startsWith('allowance'))).toHaveLength(8);
  expect(wire.sent('POST /v1/heartbeats')).toEqual([]);
});
