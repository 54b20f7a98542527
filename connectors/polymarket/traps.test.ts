import { expect, test } from 'vitest';
import { connect, levels, PRIVATE_KEY, soon } from './connection.fixtures.ts';
import { readPolymarketKey } from './index.ts';

// Each of these is a fault that other users of the venue have reported.

const EVERYTHING = { watchlist: [], filters: [{ marketsMax: 500 }] };
const RESTING = { type: 'rest', price: '0.41' };

test('trap 1: nothing is sent to another version of the service', async () => {
  const { market, place, last, wire, connection } = await connect({ conditions: { serviceVersion: 3 } });
  expect(last(await place(await market()))).toMatchObject({
    kind: 'refused',
    reason: expect.stringContaining('version 3'),
  });
  expect([wire.sent('POST /order'), connection.health().state]).toEqual([[], 'blocked']);
});

test('trap 2: an order whose reply is lost is unknown, is not sent again, and is then found filled', async () => {
  const { control, market, place, last, account, wire } = await connect({
    conditions: { finishedOrders: 'missing' },
  });
  control.failNext('lostReply', { method: 'POST', path: '/order' });
  const order = await place(await market(), { type: 'fok' });
  expect(last(order).kind).toBe('unknown');
  await account.inquire(order);
  expect(last(order)).toMatchObject({ state: 'filled', matched: 10e6 });
  expect(wire.sent('POST /order')).toHaveLength(1);
});

test('trap 3: where a bare key may not trade, it is stopped, and its deposit wallet trades', async () => {
  const conditions = { eoaAllowed: false };
  const [bare, deposit] = [await connect({ walletType: 'eoa', conditions }), await connect({ conditions })];
  expect(bare.account.holdOn((await bare.place(await bare.market())).terms)).toContain(
    'maker address not allowed',
  );
  expect(deposit.last(await deposit.place(await deposit.market())).state).toBe('filled');
});

test('trap 4: a deposit wallet is its own signer, and must belong to the key', async () => {
  const { market, prepare, key } = await connect();
  expect((await prepare(await market())).request.order).toMatchObject({
    maker: key.funder,
    signer: key.funder,
  });
  await expect(readPolymarketKey({ ...key, privateKey: '7'.repeat(64) })).rejects.toThrow('does not belong');
});

test('trap 5: a zero balance under the wrong wallet type names the right one', async () => {
  const { control, connection, key } = await connect();
  control.openWallet(
    (await readPolymarketKey({ ...key, walletType: 'eoa', funder: '' })).funder,
    'safe',
    '250',
  );
  const balance = (await connection.diagnose()).find(({ check }) => check === 'balance');
  expect(balance).toMatchObject({ status: 'failed', remedy: expect.stringContaining('type safe') });
});

test.each(['eoa', 'proxy', 'safe', 'deposit'])(
  'trap 6: a %s wallet signs for each of the three exchanges',
  async (walletType) => {
    const { market, place, last } = await connect({ walletType });
    const kinds = [(m) => m.version === 'v2', (m) => m.version === 'v1' && m.negRisk, undefined];
    for (const kind of kinds) expect(last(await place(await market(kind))).state).toBe('filled');
  },
);

test('trap 7: a missing approval of the adapter is found', async () => {
  const { control, connection, account } = await connect();
  await account.readHoldings();
  control.withholdApprovals(['negRiskAdapter']);
  const troubles = (await connection.diagnose()).filter(({ status }) => status !== 'ok');
  expect(troubles.map(({ check }) => check)).toEqual([
    'allowance: pUSD to the neg-risk adapter',
    'allowance: shares to the neg-risk adapter',
  ]);
});

test.each([
  ['trap 8: shares round down, so the buy meets the ask', '0.01', '0.47', '4750000', '10106300'],
  ['trap 9: an immediate buy spends whole cents', '0.01', '0.43', '4340000', '10093000'],
  ['trap 10: on a fine tick shares have four decimals', '0.001', '0.985', '9950000', '10101500'],
] as const)('%s', async (_, tick, price, makerAmount, takerAmount) => {
  const { control, market, markets, place, last } = await connect();
  const { id } = await market();
  control.setMarket(id, { tick });
  control.setBook(id, { bids: [], asks: levels([price, '100']) });
  const order = await place(
    { id, entry: (await markets.lookUp([id]))[0] },
    { price, size: '10.11', type: 'fok' },
  );
  expect(order.request.order).toMatchObject({ makerAmount, takerAmount });
  expect(last(order).state).toBe('filled');
});

test('trap 11: a killed order that says success has ended unfilled', async () => {
  const { market, place, last } = await connect({ conditions: { killedReply: 'success' } });
  expect(last(await place(await market(), { type: 'fok', size: '101' }))).toMatchObject({
    state: 'cancelled',
    matched: 0,
  });
});

test('trap 12: a trade that fails on the chain voids its fill', async () => {
  const { control, market, place, listen, fills } = await connect();
  await listen();
  control.setFaults({ failedTrade: 1 });
  await place(await market());
  await soon(() => expect(fills().at(-1)?.status).toBe('voided'));
  expect(fills()[0]).toMatchObject({ status: 'provisional', key: fills().at(-1).key });
});

test.each(['v1', 'v2'])('trap 13: %s shares can be sold as soon as they are confirmed', async (wanted) => {
  const { market, place, listen, fills, last } = await connect();
  await listen();
  const where = await market(({ version }) => version === wanted);
  for (const round of [1, 2]) {
    const { venueOrderId } = await place(where, { size: `${10 * round}` });
    await soon(() =>
      expect(fills()).toContainEqual(expect.objectContaining({ venueOrderId, status: 'confirmed' })),
    );
    expect(last(await place(where, { side: 'sell', price: '0.40', size: `${10 * round}` })).state).toBe(
      'filled',
    );
  }
});

test('trap 14: a balance error pauses buying, but not selling', async () => {
  const { market, place, last, account, wire } = await connect();
  const where = await market();
  const { terms } = await place(where, { ...RESTING, size: '9000000' });
  expect(last(await place(where))).toMatchObject({
    kind: 'refused',
    reason: expect.stringContaining('balance'),
  });
  expect([wire.sent('POST /order').length, account.holdOn({ ...terms, side: 'sell' })]).toEqual([
    1,
    undefined,
  ]);
});

async function restThenTrade(desk) {
  const where = await desk.market();
  const order = await desk.place(where, { type: 'rest', outcome: 'no', price: '0.57' });
  desk.control.setBook(where.id, { bids: levels(['0.43', '4']), asks: [] });
  return order;
}

test("trap 15: a maker's fill is its own leg, whatever the taker did", async () => {
  const desk = await connect();
  await desk.listen();
  const { venueOrderId } = await restThenTrade(desk);
  const leg = {
    venueOrderId,
    outcome: 'no',
    side: 'buy',
    price: 570_000,
    size: 4e6,
    fee: 0,
    liquidity: 'maker',
  };
  await soon(() => expect(desk.fills()[0]).toMatchObject(leg));
});

test("trap 16: a maker's fills are sought by market", async () => {
  const desk = await connect();
  const order = await restThenTrade(desk);
  await desk.account.inquire(order);
  expect(desk.fills()).toMatchObject([{ orderId: order.id, size: 4e6 }]);
  expect([...desk.wire.sent('GET /data/trades')[0].query.keys()]).toEqual(['market', 'after', 'next_cursor']);
});

test('trap 17: an immediate buy at a better price fills more shares', async () => {
  const { market, place, last, account, fills } = await connect();
  const order = await place(await market(), { type: 'fok', price: '0.54' });
  expect(last(order)).toMatchObject({ state: 'filled', matched: 12e6 });
  await account.inquire(order);
  expect(fills()).toMatchObject([{ price: 450_000, size: 12e6, fee: 148_500, liquidity: 'taker' }]);
});

test('trap 18: messages that come after the cancel give their fill and leave the order ended', async () => {
  const desk = await connect();
  await desk.listen();
  const late: string[] = [];
  desk.wire.alter = (text) => void late.push(text);
  const order = await restThenTrade(desk);
  await desk.account.cancel(order);
  await soon(() => expect(late.join()).toContain('CANCELLATION'));
  desk.heard.reports.length = 0;
  late.filter((text) => !text.includes('CANCELLATION')).forEach(desk.wire.socket('user').inject);
  await soon(() => expect([desk.fills().at(0)?.size, desk.last(order)?.matched]).toEqual([4e6, 4e6]));
  expect(new Set(desk.heard.reports.flatMap(({ state }) => state ?? []))).toEqual(new Set(['cancelled']));
});

test('trap 19: a feed that stalls while it answers pings gives a gap, and recovers', async () => {
  const { control, follow, wire, book, eventsOf } = await connect({
    walletType: null,
    timings: { compareMs: 30 },
  });
  const { id } = await follow();
  wire.alter = (text) => (text === 'PONG' || wire.sockets.length > 1 ? text : undefined);
  control.setBook(id, { bids: levels(['0.30', '5']), asks: [] });
  await soon(() => expect(book(id).bid).toBe(300_000));
  expect(eventsOf('gap')[0].reason).toContain('differs');
});

test('trap 20: each socket subscribes before it pings', async () => {
  const { follow, listen, wire } = await connect({ timings: { pingMs: 150 } });
  await Promise.all([follow(), listen()]);
  for (const name of ['market', 'user']) {
    await soon(() => expect(wire.socket(name).said).toContain('PING'));
    expect(JSON.parse(wire.socket(name).said[0]).type).toBe(name);
  }
});

test('traps 21 and 22: prices come from the sorted book, never from /price', async () => {
  const { control, market, markets, book, wire } = await connect({ walletType: null });
  const { id, entry } = await market();
  control.setBook(id, {
    bids: levels(['0.40', '1'], ['0.10', '2']),
    asks: levels(['0.45', '3'], ['0.90', '4']),
  });
  markets.follow([entry]);
  await soon(() => expect([book(id).bid, book(id).ask]).toEqual([400_000, 450_000]));
  expect(wire.sent('GET /price')).toEqual([]);
});

test('trap 23: a short page does not end a list', async () => {
  const { control, markets } = await connect({ walletType: null });
  const whole = (await markets.discover(EVERYTHING)).markets;
  control.setConditions({ pageSizeMax: 2 });
  expect(whole.length).toBeGreaterThan(5);
  expect((await markets.discover(EVERYTHING)).markets).toEqual(whole);
});

test('trap 24: a page that repeats is an error, not a loop', async () => {
  const { wire, markets } = await connect({ walletType: null });
  const events = [{ volume24hr: 1 }];
  wire.answers.set('GET /gamma/events/keyset', () => ({ body: { events, next_cursor: 'again' } }));
  await expect(markets.discover(EVERYTHING)).rejects.toThrow('repeats its pages');
  expect(wire.requests.map(({ query }) => query.get('after_cursor'))).toEqual([null, 'again']);
});

test('trap 25: no secret reaches a log, a report, an error or a stored request', async () => {
  const { market, place, listen, wire, heard, account, connection } = await connect();
  await listen();
  const { auth } = JSON.parse(wire.socket('user').said[0]);
  const secrets: string[] = [PRIVATE_KEY.slice(2), ...Object.values<string>(auth)];
  const echo = ({ headers }) => {
    secrets.push(headers.poly_signature);
    return { httpStatus: 400, body: { error: `${headers.poly_signature} ${secrets.slice(0, 4).join(' ')}` } };
  };
  for (const route of ['POST /order', 'DELETE /order', 'GET /data/orders', 'GET /balance-allowance']) {
    wire.answers.set(route, echo);
  }
  const order = await place(await market(), RESTING);
  await account.cancel(order);
  const { inject } = wire.socket('user');
  const frames = [
    `{"owner":"${auth.apiKey}`,
    auth.secret,
    { event_type: 'order', id: '1', status: auth.apiKey, size_matched: '0' },
  ];
  frames.forEach(inject);
  await soon(() => expect(heard.logs.join()).toContain('an account message was skipped'));
  const errors = await Promise.all(
    [account.readHoldings(), account.backfill(0)].map((read) => read.catch((error) => error.stack)),
  );
  const shown = JSON.stringify([heard, order, errors, await connection.diagnose(), connection.health()]);
  expect(shown).toContain('[secret]');
  expect(secrets.filter((secret) => shown.includes(secret.slice(0, 16)))).toEqual([]);
});

test('trap 26: a blocked region sends no order while prices go on, and a web page of 403 stops trading too', async () => {
  const blocked = await connect({ conditions: { blockedRegion: 'US' } });
  const where = await blocked.follow();
  expect(blocked.last(await blocked.place(where)).kind).toBe('refused');
  expect(blocked.wire.sent('POST /order')).toEqual([]);
  expect(blocked.connection.health()).toMatchObject({
    state: 'blocked',
    detail: expect.stringContaining('US'),
  });
  blocked.control.setBook(where.id, { bids: levels(['0.30', '5']), asks: [] });
  await soon(() => expect(blocked.book(where.id).bid).toBe(300_000));

  const { wire, market, place, last, connection } = await connect();
  wire.answers.set('POST /order', () => ({ httpStatus: 403, body: '<html>Sorry</html>' }));
  expect([last(await place(await market())).kind, connection.health().state]).toEqual(['refused', 'blocked']);
});
