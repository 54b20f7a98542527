import { expect, test } from 'vitest';
import { connect, levels, soon } from './connection.fixtures.ts';

const keyless = (options = {}) => connect({ walletType: null, ...options });
const HOUR_MS = 3_600_000;

test('with no key, markets are found by name and by filter', async () => {
  const { control, markets, connection } = await keyless();
  const [first, second] = control.markets().filter(({ status }) => status === 'open');
  const named = await markets.discover({
    watchlist: [` ${first!.slug} `, second!.marketId, 'no-such'],
    filters: [],
  });
  expect(named.markets.map(({ market }) => market.id)).toEqual(
    expect.arrayContaining([first!.marketId, second!.marketId]),
  );
  expect(named.warnings).toEqual(['"no-such" names no Polymarket market.']);

  const by = async (filter) =>
    (await markets.discover({ watchlist: [], filters: [{ marketsMax: 99, ...filter }] })).markets;
  const all = await by({});
  const { category } = all[0]!.market;
  expect(await by({ marketsMax: 2 })).toEqual(all.slice(0, 2));
  expect(await by({ tag: category!.toUpperCase() })).toEqual(
    all.filter(({ market }) => market.category === category),
  );
  for (const filter of [{ series: 'none' }, { volumeMin: 9e15 }, { closesWithinHours: 0 }])
    expect(await by(filter)).toEqual([]);
  expect((await connection.diagnose()).filter(({ status }) => status !== 'ok')).toMatchObject([
    { check: 'key', status: 'warning' },
  ]);
});

test('a settled market is found only for the past, with its result and its candles', async () => {
  const { control, market, markets, heard } = await keyless();
  const { id } = await market();
  control.settle(id, '0.5');
  const [selection, span] = [
    { watchlist: [id], filters: [] },
    { fromMs: Date.now() - 20 * 24 * HOUR_MS, toMs: Date.now() },
  ];
  expect((await markets.discover(selection)).markets).toEqual([]);
  const past = (await markets.discover(selection, span)).markets;
  markets.follow(past);
  expect(heard.events).toMatchObject([
    { kind: 'listed' },
    { kind: 'settled', payout: 500_000, source: 'official' },
  ]);
  expect((await markets.candles(past[0]!.market, span, 1)).length).toBeGreaterThan(0);
});

test('a candle holds only what was known at its end', async () => {
  const { wire, market, markets } = await keyless();
  const fromMs = Date.UTC(2026, 0);
  const point = (minute, price) => ({
    timestamp: fromMs / 1_000 + minute * 60,
    price,
    resolution_seconds: 1_800,
  });
  const data = [point(30, 0.3), point(0, 0.5), point(60, 0.9)];
  wire.answers.set('GET /data-api/v2/prices-history', () => ({
    body: { data, pagination: { has_more: false } },
  }));
  expect(
    await markets.candles((await market()).entry.market, { fromMs, toMs: fromMs + 1.5 * HOUR_MS }, 60),
  ).toEqual([
    { endMs: fromMs + HOUR_MS, open: 500_000, high: 500_000, low: 300_000, close: 300_000, volume: 0 },
  ]);
});

test('a tick change lists the market again, and outranks a stale Gamma', async () => {
  const { wire, follow, markets, eventsOf, book, heard } = await keyless();
  const { id, conditionId, tokens } = await follow();
  wire.alter = (text) => text.replace(/"tick_size":"0.01"/g, '"tick_size":"0.001"');
  wire.socket('market').inject({
    event_type: 'tick_size_change',
    market: conditionId,
    asset_id: tokens.yes,
    new_tick_size: '0.001',
  });
  await soon(() => expect([eventsOf('gap').length, book(id).bid]).toEqual([1, 400_000]));
  expect(heard.events[0].kind).toBe('listed');
  expect(eventsOf('listed').map(({ market }) => market.grid[0].step)).toEqual([10_000, 1_000]);
  expect((await markets.lookUp([id]))[0]!.market.grid[0]!.step).toBe(1_000);
});

test("pauses and results come from Gamma, not from the socket's word alone", async () => {
  const { control, wire, follow, eventsOf } = await keyless({ timings: { refreshMs: 30 } });
  const { id, conditionId, tokens } = await follow();
  wire
    .socket('market')
    .inject({ event_type: 'market_resolved', market: conditionId, winning_asset_id: tokens.yes });
  control.setMarket(id, { accepting: false });
  await soon(() => expect(eventsOf('status').map(({ status }) => status)).toEqual(['open', 'paused']));
  control.settle(id, '0');
  await soon(() => expect(eventsOf('settled')).toMatchObject([{ payout: 0 }]));
});

test.each([
  ['broken JSON', () => '[{"event_type":"price_cha'],
  [
    'a change without a size',
    (market, asset_id) => ({
      event_type: 'price_change',
      market,
      price_changes: [{ asset_id, side: 'BUY', price: '0.44' }],
    }),
  ],
  [
    'a book of a strange token',
    (market) => ({ event_type: 'book', market, asset_id: '1', bids: [], asks: [] }),
  ],
  ['a book of no market', () => ({ event_type: 'book', bids: [], asks: [] })],
])('%s gives a gap and then a new snapshot', async (_, frame) => {
  const { wire, follow, eventsOf, book, heard } = await keyless();
  const { id, conditionId, tokens } = await follow();
  const harmless = ['NO NEW ASSETS', 7, { event_type: 'novel', market: conditionId }];
  [...harmless, frame(conditionId, tokens.yes)].forEach(wire.socket('market').inject);
  await soon(() => expect([eventsOf('gap').length, book(id).bid]).toEqual([1, 400_000]));
  expect([wire.sockets.length, eventsOf('level'), heard.logs.length]).toEqual([1, [], 2]);
});

test('a socket that gives no snapshot is replaced', async () => {
  const { wire, market, markets, book, eventsOf } = await keyless({ timings: { snapshotDeadlineMs: 200 } });
  const { id, entry } = await market();
  wire.alter = (text) => (wire.sockets.length > 1 ? text : undefined);
  markets.follow([entry]);
  await soon(() => expect(book(id).bid).toBe(400_000));
  expect(eventsOf('gap')[0].reason).toContain('no snapshot came');
});

test('a book that keeps changing is compared without a false alarm', async () => {
  const { control, wire, follow, eventsOf } = await keyless({ timings: { compareMs: 1, skewMs: 150 } });
  const { id } = await follow();
  await soon(() => {
    control.setBook(id, { bids: levels(['0.40', `${Date.now() % 1e6}`]), asks: levels(['0.45', '100']) });
    expect(wire.sent('POST /books').length).toBeGreaterThan(1);
  });
  expect(eventsOf('gap')).toEqual([]);
});

test('no socket carries more than 200 assets', async () => {
  const { wire, markets } = await keyless();
  const rows = Array.from({ length: 101 }, (_, index) => ({
    conditionId: `0x${`${index}`.padStart(64, '0')}`,
    clobTokenIds: `["1${index}", "2${index}"]`,
    outcomes: '["Yes", "No"]',
    orderPriceMinTickSize: 0.01,
    orderMinSize: 5,
    feesEnabled: false,
  }));
  wire.answers.set('GET /gamma/markets/keyset', () => ({ body: { markets: rows } }));
  markets.follow(await markets.lookUp(rows.map(({ conditionId }) => conditionId)));
  await soon(() =>
    expect(new Set(wire.sockets.map(({ said }) => JSON.parse(said[0]).assets_ids.length))).toEqual(
      new Set([200, 2]),
    ),
  );
});

test('a market that another connection found is followed too, and nothing is heard after closing', async () => {
  const { entry, id } = await (await keyless()).market();
  const { control, markets, book, connection, heard } = await keyless();
  markets.follow([entry]);
  await soon(() => expect([book(id).fault, connection.health().state]).toEqual([undefined, 'streaming']));
  await connection.close();
  heard.events.length = 0;
  control.settle(id, '1');
  markets.follow([]);
  markets.follow([entry]);
  expect(heard.events).toEqual([]);
});
