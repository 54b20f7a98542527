import { expect, test } from 'vitest';
import { delta, snapshot, START_MS } from '../frames.fixtures.ts';
import {
  DAY_MS,
  error,
  eventRow,
  iso,
  marketRow,
  scripted,
  seriesRow,
  terms,
  until,
} from '../venue.fixtures.ts';

const opening = (ticker, seq) => snapshot(ticker, [['0.40', '10']], [['0.45', '20']], seq);
const change = (side, price, size, seq) =>
  delta('A', Math.floor((Date.now() - START_MS) / 1_000), side, price, size, seq);
const kindsOf = ({ events }, ticker = 'A') =>
  events.filter(({ marketId }) => marketId === `kalshi:${ticker}`).map(({ kind }) => kind);
const tickersOf = ({ markets }) => markets.map(({ market }) => market.id.slice('kalshi:'.length));
const life = (msg) => ({ type: 'market_lifecycle_v2', sid: 3, msg: { market_ticker: 'A', ...msg } });

test('nothing is requested for no markets, nor for one that has settled', async () => {
  const kalshi = await scripted();
  expect(await kalshi.markets.lookUp([])).toEqual([]);
  kalshi.markets.follow([]);
  expect(kalshi.requests).toEqual([]);
  kalshi.data.archived.push(marketRow('OLD', { status: 'finalized', result: 'no' }));
  const found = await kalshi.markets.lookUp(['kalshi:OLD', 'kalshi:NONE', 'kalshi:../x']);
  kalshi.markets.follow(found);
  kalshi.markets.follow(found);
  expect(kalshi.events).toMatchObject([
    { kind: 'listed' },
    { kind: 'settled', payout: 0, source: 'official' },
  ]);
});

test('a watchlist takes markets and events in any case, and warns of what it leaves out', async () => {
  const kalshi = await scripted();
  kalshi.data.events.push(eventRow({ event_ticker: 'FLAT', fee_type_override: 'flat' }));
  kalshi.data.markets.push(
    marketRow('FLOOR', { settlement_bounds_type: 'floor' }),
    marketRow('ODD', { status: 'invented' }),
    marketRow('FLAT-1', { event_ticker: 'FLAT' }),
  );
  const found = await kalshi.markets.discover({
    watchlist: [' a', 'kalshi:rain-26', 'FLAT', 'NONE'],
    filters: [],
  });
  expect(tickersOf(found)).toEqual(['A', 'B']);
  expect(found.warnings).toEqual([
    'ODD is left out: status is "invented", but should be a known status.',
    'Kalshi lists no market or event "NONE".',
    'FLOOR is left out: it pays part of its settlement early.',
    'FLAT-1 is left out: its fee type, "flat", has no known formula.',
  ]);
});

test.each([
  [{ marketsMax: 2 }, ['BUSY', 'SOON']],
  [{ volumeMin: 60e6 }, ['BUSY']],
  [{ closesWithinHours: 2 }, ['SOON']],
  [{ tag: 'DAILY WEATHER' }, ['SOON', 'QUIET']],
  [{ tag: 'sports' }, ['BUSY']],
])('the filter %j', async (filter, tickers) => {
  const kalshi = await scripted();
  kalshi.data.series.push(seriesRow({ ticker: 'GAME', category: 'Sports', tags: null }));
  kalshi.routes['GET /series/GAME'] = { series: kalshi.data.series[1] };
  kalshi.data.events.push(eventRow({ event_ticker: 'GAME-1', series_ticker: 'GAME' }));
  kalshi.data.markets = [
    marketRow('QUIET'),
    marketRow('SOON', { volume_24h_fp: '50', close_time: iso(3_600_000) }),
    marketRow('BUSY', { volume_24h_fp: '90', event_ticker: 'GAME-1' }),
    marketRow('OVER', { volume_24h_fp: '99', close_time: iso(-1) }),
  ];
  const found = await kalshi.markets.discover({ watchlist: [], filters: [{ marketsMax: 9, ...filter }] });
  expect(tickersOf(found)).toEqual(tickers);
});

test('history reaches into the archive, in as many requests as it needs', async () => {
  const kalshi = await scripted();
  kalshi.data.markets = [];
  kalshi.data.archived = [100, 150].map((days) =>
    marketRow(`D${days}`, { status: 'finalized', result: 'yes', close_time: iso(-days * DAY_MS) }),
  );
  const toMs = Math.floor(Date.now() / DAY_MS - 101) * DAY_MS;
  const span = { fromMs: toMs - 5 * DAY_MS, toMs };
  const found = await kalshi.markets.discover(
    { watchlist: [], filters: [{ series: 'rain', marketsMax: 9 }] },
    span,
  );
  expect(found.markets).toMatchObject([{ market: { id: 'kalshi:D100' }, result: { payout: 1e6 } }]);
  const flat = (price) => ({ open: price, high: price, low: price, close: price });
  const candle = { yes_bid: flat('0.0000'), yes_ask: flat('0.3000'), price: flat('0.2500'), volume: '2.00' };
  kalshi.routes['GET /historical/markets/D100/candlesticks'] = ({ query }) => ({
    candlesticks: [query.end_ts, query.start_ts].map((ts) => ({ ...candle, end_period_ts: Number(ts) })),
  });
  expect(await kalshi.markets.candles(found.markets[0].market, span, 1)).toEqual(
    [span.fromMs, span.fromMs + 4_000 * 60_000, toMs].map((endMs) => ({
      endMs,
      ...flat(250_000),
      volume: 2e6,
      ask: 300_000,
    })),
  );
});

test('without a key, books are sampled, and a failed or malformed poll is a gap', async () => {
  const kalshi = await scripted({ keyless: true });
  await kalshi.follow('A', 'B');
  const book = kalshi.board.get('kalshi:A').book;
  const sound = kalshi.routes['GET /markets/orderbooks'];
  const malformed = { orderbooks: [{ ticker: 'A', orderbook_fp: { yes_dollars: [['forty', '1']] } }] };
  for (const answer of [malformed, error(400, 'bad_request')]) {
    kalshi.routes['GET /markets/orderbooks'] = sound;
    await until(() => expect([book.bid, book.ask, book.sampled]).toEqual([400_000, 450_000, true]));
    kalshi.routes['GET /markets/orderbooks'] = answer;
    await until(() => expect(book.fault).toMatch(/forty|bad_request/));
  }
  expect(kalshi.connection.health().state).toBe('down');
  kalshi.routes['GET /markets/orderbooks'] = error(401, 'signature_is_missing_from_headers');
  kalshi.routes['GET /markets/A/orderbook'] = sound.orderbooks[0];
  await until(() => expect([book.bid, kalshi.connection.health().state]).toEqual([400_000, 'polling']));
  expect(kalshi.sockets.clients.size).toBe(0);
});

test.each([
  ['a jump of seq', () => change('yes', '0.40', '1', 4), ['A', 'B']],
  ['a malformed delta', () => change('yes', 'forty', '1', 3), ['A', 'B']],
  ['text that is not JSON', () => '{"type":"orderbook_de', ['A', 'B']],
  ['a level below zero', () => change('yes', '0.40', '-11', 3), ['A']],
  ['a crossed book', () => change('yes', '0.45', '1', 3), ['A']],
])('after %s there is a gap until a new snapshot', async (_, frameOf, spoiled) => {
  const kalshi = await scripted();
  await kalshi.follow('A', 'B');
  const frame = frameOf();
  expect(kalshi.commands[0]).toMatchObject({ use_yes_price: true, market_tickers: ['A', 'B'] });
  kalshi.push(opening('A', 1), opening('B', 2), frame);
  await until(() =>
    expect(kalshi.commands.at(-1)).toMatchObject({ action: 'get_snapshot', sid: 1, market_tickers: spoiled }),
  );
  const seq = frame.seq ?? 2;
  kalshi.push(change('yes', '0.40', '1', seq + 1), opening('A', seq + 2), change('no', '0.44', '1', seq + 3));
  await until(() =>
    expect(kindsOf(kalshi)).toEqual(['listed', 'status', 'snapshot', 'gap', 'snapshot', 'delta']),
  );
  expect(kalshi.board.get('kalshi:A').book.ask).toBe(440_000);
});

test('a silent socket is a gap, and is opened anew', async () => {
  const kalshi = await scripted({ silenceMsMax: 300 });
  await kalshi.follow('A');
  kalshi.push(opening('A', 1));
  await until(() => expect(kindsOf(kalshi).at(-1)).toBe('gap'));
  await until(() =>
    expect(kalshi.commands.filter(({ use_yes_price }) => use_yes_price).length).toBeGreaterThan(1),
  );
});

test('a change of markets updates the subscription, and nothing is heard after closing', async () => {
  const kalshi = await scripted();
  await kalshi.follow('A');
  await kalshi.follow('B');
  await until(() => expect(kalshi.commands).toHaveLength(6));
  expect(kalshi.commands.slice(2, 4)).toMatchObject([
    { sid: 1, action: 'add_markets', market_tickers: ['B'] },
    { sid: 1, action: 'delete_markets', market_tickers: ['A'] },
  ]);
  kalshi.push(opening('A', 1), opening('B', 2));
  await until(() => expect(kindsOf(kalshi, 'B')).toContain('snapshot'));
  await kalshi.connection.close();
  expect([kindsOf(kalshi), kindsOf(kalshi, 'B').at(-1)]).toEqual([['listed', 'status'], 'snapshot']);
});

test('the socket pauses a market and changes its fees, and REST alone gives its payout', async () => {
  const kalshi = await scripted();
  await kalshi.follow('A');
  kalshi.data.events[0].fee_multiplier_override = 0.5;
  kalshi.push(opening('A', 1), { type: 'event_fee_update', msg: { event_ticker: 'RAIN-26' } });
  const listing = kalshi.board.get('kalshi:A');
  await until(() => expect(listing.market.fees.takerRate).toBe(35_000));
  kalshi.push(life({ event_type: 'deactivated' }));
  await until(() => expect(listing.status).toBe('paused'));
  kalshi.data.markets[0] = marketRow('A', { status: 'finalized', result: 'no' });
  kalshi.push(life({ event_type: 'determined', result: 'yes' }), life({ event_type: 'settled' }));
  await until(() => expect(kalshi.events.at(-1)).toMatchObject({ kind: 'settled', payout: 0 }));
});

test('terms, status and results are refreshed on a timer', async () => {
  const kalshi = await scripted({ marketRefreshMs: 100 });
  await kalshi.follow('A');
  const listing = kalshi.board.get('kalshi:A');
  kalshi.data.markets[0] = marketRow('A', {
    exchange_index: 3,
    price_ranges: [{ start: '0', end: '1', step: '0.001' }],
  });
  await until(() => expect(listing.market).toMatchObject({ shard: 3, grid: [{ step: 1_000 }] }));
  kalshi.data.markets[0] = marketRow('A', { price_ranges: null });
  await until(() => expect(kalshi.account.holdOn(terms)).toMatch(/price_ranges/));
  kalshi.data.markets[0] = marketRow('A', { status: 'finalized', result: 'void' });
  await until(() =>
    expect([listing.status, kalshi.account.holdOn(terms)]).toEqual(['closed', expect.stringMatching('void')]),
  );
  kalshi.data.markets[0] = marketRow('A', { status: 'finalized', result: 'yes' });
  await until(() => expect([listing.status, kalshi.account.holdOn(terms)]).toEqual(['settled', undefined]));
});
