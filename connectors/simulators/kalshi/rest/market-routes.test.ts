import { expect, test } from 'vitest';
import { SNOW, venue } from '../client.fixtures.ts';

test('pages cover every market once, and a bad cursor starts again', async () => {
  const { control, get, call } = await venue();
  const tickers = [];
  let cursor = '';
  do {
    const page = await get(`/markets?limit=4&status=open&mve_filter=exclude&cursor=${cursor}`);
    tickers.push(...page.markets.map(({ ticker }) => `kalshi:${ticker}`));
    cursor = page.cursor;
  } while (cursor !== '');
  const open = control.markets().filter(({ status }) => status === 'open');
  expect(tickers.toReversed()).toEqual(open.map(({ marketId }) => marketId));
  expect(await get('/markets?limit=4&cursor=junk')).toEqual(await get('/markets?limit=4'));
  for (const path of ['/markets?limit=1001', '/events?limit=201', '/markets?status=finalized']) {
    expect(await call('GET', path)).toMatchObject({ status: 400, body: { msg: expect.any(String) } });
  }
  expect((await get('/markets?mve_filter=only')).markets).toMatchObject([
    { yes_bid_dollars: '0.0000', yes_ask_dollars: '1.0000' },
  ]);
});

test('a book is two lists of bids with the best last', async () => {
  const { book, get } = await venue();
  book(
    SNOW,
    [
      ['0.47', '3'],
      ['0.46', '1'],
    ],
    [
      ['0.52', '3'],
      ['0.53', '2'],
    ],
  );
  expect((await get(`/markets/${SNOW}/orderbook`)).orderbook_fp).toEqual({
    yes_dollars: [
      ['0.4600', '1.00'],
      ['0.4700', '3.00'],
    ],
    no_dollars: [
      ['0.4700', '2.00'],
      ['0.4800', '3.00'],
    ],
  });
  expect((await get(`/markets/${SNOW}/orderbook?depth=1`)).orderbook_fp.no_dollars).toEqual([
    ['0.4800', '3.00'],
  ]);
  expect((await get('/markets/NOTHING/orderbook')).orderbook_fp).toEqual({ yes_dollars: [], no_dollars: [] });
});

test("an event's fee override beats its series", async () => {
  const { control, get, place } = await venue();
  control.setEventFees(`kalshi:${SNOW}`, 'quadratic', '2');
  expect((await get('/series/SIMSNOW')).series.fee_multiplier).toBe(1);
  expect((await get('/events/SIMSNOW-S1')).event.fee_multiplier_override).toBe(2);
  expect((await place({ price: '0.50' })).average_fee_paid).toBe('0.0350');
});

test('a market that settled before the cutoff is only in the archive, where candles lose their suffixes', async () => {
  const { get, call } = await venue();
  const { markets } = await get('/historical/markets');
  expect(markets).toMatchObject([{ ticker: 'SIMPARADE-D1-Y' }]);
  expect((await call('GET', '/markets/SIMPARADE-D1-Y')).status).toBe(404);
  const end = Date.parse(markets[0].close_time) / 1_000;
  const candles = `/historical/markets/SIMPARADE-D1-Y/candlesticks?end_ts=${end}&period_interval=`;
  const { candlesticks } = await get(`${candles}60&start_ts=${end - 7_199}`);
  expect(candlesticks.map((candle) => candle.end_period_ts)).toEqual([end - 3_600, end]);
  expect(Object.keys(candlesticks[0].yes_bid)).toEqual(['open', 'high', 'low', 'close']);
  expect((await call('GET', `${candles}5&start_ts=${end}`)).status).toBe(400);
  expect((await call('GET', `${candles}1&start_ts=${end - 5_001 * 60}`)).status).toBe(400);
});

test("an hour's trades, paged, add up to its candle", async () => {
  const { get, place } = await venue();
  const end = (Math.floor(Date.now() / 3_600_000) - 1) * 3_600;
  let [volume, cursor] = [0, ''];
  do {
    const page = await get(
      `/markets/trades?ticker=${SNOW}&min_ts=${end - 3_600}&max_ts=${end - 1}&limit=7&cursor=${cursor}`,
    );
    for (const trade of page.trades) volume += Number(trade.count_fp);
    cursor = page.cursor;
  } while (cursor !== '');
  const { candlesticks } = await get(
    `/series/SIMSNOW/markets/${SNOW}/candlesticks?start_ts=${end}&end_ts=${end}&period_interval=60`,
  );
  expect(volume).toBeGreaterThan(0);
  expect(candlesticks).toMatchObject([{ volume_fp: volume.toFixed(2) }]);

  await place({ price: '0.50', count: '3' });
  expect((await get('/markets/trades?limit=1')).trades).toMatchObject([{ ticker: SNOW, count_fp: '3.00' }]);
});
