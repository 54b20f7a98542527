import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { feeFor } from '#markets/fees.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { readSettlement } from './account/backfill.ts';
import { readCreated } from './account/order-request.ts';
import { readBalance, readFill, readOrder, readPosition } from './account/records.ts';
import { readRateLimit } from './account/standing.ts';
import { CALL_TOKENS, CHEAP_CALL_TOKENS } from './api/client.ts';
import { readComplaint } from './api/errors.ts';
import { readBook } from './markets/book-poller.ts';
import { readCandle } from './markets/candles.ts';
import { readTradingByShard } from './markets/pauses.ts';
import { cataloguedOf, readEventRow, readMarketRow, readSeriesRow } from './markets/terms.ts';
import { KalshiFrameMapper } from './socket-frames.ts';
import { scripted, terms, until } from './venue.fixtures.ts';

describeNeeding(['shared'], 'captured Kalshi payloads', () => {
  const root = sharedPath('venues/kalshi/payloads');
  const textOf = (name) => readFileSync(`${root}/${name}`, 'utf8');
  const load = (name) => JSON.parse(textOf(`${name}.json`));
  const demo = (name) => load(`demo/${name}`).body;
  const linesOf = (name) => textOf(`${name}.jsonl`).trim().split('\n');
  const id = (last) => `00000000-0000-4000-8000-00000000${last}`;

  test.each([
    ['auth-bad-signature', '401 authentication_error: INCORRECT_API_KEY_SIGNATURE'],
    ['auth-unknown-key-id', '401 authentication_error: NOT_FOUND'],
    ['auth-missing-signature-header', '401 signature_is_missing_from_headers'],
    ['auth-skew-minus30s', '401 header_timestamp_expired'],
    ['markets-limit-over-max', expect.stringMatching(/^400 Parameter validation failed/)],
    ['orders-cancel-already-canceled', '404 not_found'],
    ['orders-cancel-executed', '404 not_found'],
    ['orders-cancel-unknown-id', '404 not_found'],
    ['orders-duplicate-client-order-id', '409 order_already_exists'],
    ['orders-reuse-canceled-client-id', '409 order_already_exists'],
    ['orders-insufficient-balance', '400 insufficient_balance'],
    ['orders-invalid-price-structure', '400 invalid_price'],
    ['orders-numeric-field-types', expect.stringMatching(/^400 bad_request: json: cannot unmarshal/)],
    ['orders-post-only-cross', '400 invalid_order: post only cross'],
  ])('the error %s', (name, text) => {
    const { status, body } = load(`demo/${name}`);
    expect(readComplaint({ status, json: body }).text).toEqual(text);
  });

  test.each([
    ['orders-create-v2-maker', 'rest', { venueOrderId: id(1007), state: 'open', matched: 0 }],
    ['orders-create-v2-taker-ioc', 'ioc', { venueOrderId: id(1002), state: 'filled', matched: 1e6 }],
    ['orders-stp-self-cross', 'ioc', { venueOrderId: id(1017), state: 'cancelled', matched: 0 }],
  ])('the reply %s', (name, type, record) => {
    expect(readCreated(demo(name), 'ours', { ...terms, size: 1e6, type })).toMatchObject(record);
  });

  test('a cancel is read again while its record still says resting', async () => {
    const kalshi = await scripted();
    const listed = demo('portfolio-orders-list').orders;
    const reads = [demo('orders-get-after-create'), demo('orders-get-after-cancel'), { order: listed[1] }];
    kalshi.routes[`DELETE /portfolio/events/orders/${id(1007)}`] = demo('orders-cancel-v2');
    kalshi.routes[`GET /portfolio/orders/${id(1007)}`] = () => reads.shift();
    await kalshi.account.cancel({ id: id(1009), venueOrderId: id(1007), terms });
    expect(kalshi.reports).toMatchObject([{ orderId: id(1009), state: 'cancelled', matched: 0 }]);
    expect(listed.map(readOrder)[0]).toMatchObject({ orderId: id(1010), state: 'filled', matched: 1e6 });
  });

  test('balance, positions, fills, limits and status', () => {
    expect(readBalance(demo('auth-balance-ok'))).toEqual({
      cash: 98_018_600,
      breakdown: new Map([[0, 98_018_600]]),
    });
    expect(demo('portfolio-positions').market_positions.map(readPosition)).toMatchObject([
      { outcome: 'yes', size: 3e6, cost: 2.5e6 },
    ]);
    const fills = demo('fills-after-taker').fills.map(readFill);
    expect(fills[0]).toMatchObject({
      key: id(1001),
      venueOrderId: id(1002),
      atMs: 1781159370164,
      price: 520_000,
    });
    expect(fills.map(({ fee }) => fee)).toEqual([17_500, 700, 700]);
    expect(readRateLimit('write', demo('account-limits').write)).toEqual({
      capacity: 100,
      refillPerSecond: 100,
    });
    expect(readTradingByShard(demo('exchange-status'))).toEqual(new Map([[0, true]]));
    const { default_cost, endpoint_costs } = demo('account-endpoint-costs');
    const cheap = endpoint_costs.filter(({ method, path }) =>
      ['DELETE /events/orders/:order_id', 'GET /orders/:order_id'].includes(
        `${method} ${path.split('/portfolio')[1]}`,
      ),
    );
    expect([default_cost, ...new Set(cheap.map(({ cost }) => cost))]).toEqual([
      CALL_TOKENS,
      CHEAP_CALL_TOKENS,
    ]);
  });

  test('on both sides of a round trip, the fills add up to the position and the cash', () => {
    for (const { balance, positions, fills } of Object.values(load('demo/netting-round-trip'))) {
      const bought = fills.fills.map(readFill);
      const [yes, no] = ['yes', 'no'].map((side) => bought.filter(({ outcome }) => outcome === side).length);
      const spent = bought.reduce((sum, { price, fee }) => sum + price + fee, 0);
      expect(readBalance(balance).cash).toBe(1000e6 - spent + Math.min(yes, no) * 1e6);
      expect(readPosition(positions.market_positions[0])?.outcome).toBe(
        yes === no ? undefined : yes ? 'yes' : 'no',
      );
    }
  });

  test('real fills cost what the fee formula says, and settlements name their results', () => {
    const fills = load('prod/fills').fills.map(readFill);
    expect(fills).toHaveLength(33);
    for (const fill of fills) {
      const takerRate = fill.marketId.startsWith('kalshi:KXMLB') ? 35_000 : 70_000;
      const expected = feeFor({ formula: 'kalshi', takerRate, makerRate: 0, cashStep: 100 }, fill);
      expect(Math.abs(fill.fee - expected)).toBeLessThanOrEqual(100);
    }
    const settlements = load('prod/settlements').settlements.map(readSettlement);
    expect(settlements[0]).toEqual({ marketId: 'kalshi:KXTRUMPSAY-REDACTED000', result: 'no' });
    expect(new Set(settlements.map(({ result }) => result))).toEqual(new Set(['yes', 'no']));
  });

  test('markets, events and series', () => {
    const [game] = load('prod/events-nested').events;
    const described = (series) =>
      cataloguedOf(
        readMarketRow(game.markets[0]),
        readEventRow(game),
        readSeriesRow(load(`prod/series-${series}`).series),
      );
    expect(described('KXMLBGAME')).toMatchObject({
      status: 'open',
      openAtMs: Date.parse('2026-08-07T00:40:00Z'),
      market: {
        id: 'kalshi:KXMLBGAME-26AUG092020HOUSD-HOU',
        eventId: 'kalshi:KXMLBGAME-26AUG092020HOUSD',
        title: 'Houston vs San Diego: Houston',
        exclusive: true,
        category: 'Sports',
        shard: 0,
        closeAtMs: Date.parse('2026-08-13T00:20:00Z'),
        grid: [{ start: 0, end: 1e6, step: 10_000 }],
        fees: { takerRate: 35_000, makerRate: 8_750, cashStep: 100 },
      },
    });
    expect(described('KXATPDOUBLES').market.fees).toMatchObject({ takerRate: 70_000, makerRate: 0 });
    expect(readMarketRow(load('prod/market').market)).toMatchObject({
      dayVolume: 3.14e6,
      unsupported: undefined,
    });
    expect(readMarketRow(load('prod/market-combo').market).unsupported).toBe('it is a combo');
    expect(load('prod/markets-settled').markets.map(readMarketRow).slice(0, 2)).toMatchObject([
      { status: 'settled', result: { payout: 1e6, atMs: Date.parse('2026-08-08T22:57:45.764Z') } },
      { status: 'settled', result: { payout: 0 } },
    ]);
  });

  test('books, candles and public trades', () => {
    expect(readBook(demo('orderbook-base'))).toEqual({ bids: [[470_000, 3e6]], asks: [[520_000, 3e6]] });
    const { bids, asks } = readBook(load('prod/orderbook'));
    expect([bids[0], asks[0]]).toEqual([
      [890_000, 343.49e6],
      [940_000, 641e6],
    ]);
    expect(load('prod/candlesticks').candlesticks.map(readCandle)[0]).toEqual({
      ...{ endMs: 1786137900_000, volume: 28.74e6, bid: 330_000, ask: 340_000 },
      ...{ open: 335_000, high: 335_000, low: 335_000, close: 335_000 },
    });
    const mapper = new KalshiFrameMapper({ useYesPrice: true });
    const trades = demo('trades-public-recorded').trades.flatMap((trade) =>
      mapper.map({ type: 'trade', msg: { ...trade, market_ticker: trade.ticker } }, 1),
    );
    expect(trades[0]).toMatchObject({ price: 30_000, size: 7.77e6, restingSide: 'ask' });
  });

  test.each([
    ['demo/ws-book-use-yes-price-true', true, 3, [470_000, 520_000]],
    ['demo/ws-book-use-yes-price-false', false, 5, [470_000, 520_000]],
  ])('the frames %s', (name, useYesPrice, count, best) => {
    const mapper = new KalshiFrameMapper({ useYesPrice });
    const events = linesOf(name).flatMap((line) => mapper.map(mapper.parse(line), 1));
    expect(events).toHaveLength(count);
    expect([events[0].bids[0][0], events[0].asks[0][0]]).toEqual(best);
    expect(new Set(events.filter(({ side }) => side === 'ask').map(({ price }) => price))).toEqual(
      new Set([520_000]),
    );
  });

  test('twelve markets on one subscription have no gap', () => {
    const mapper = new KalshiFrameMapper({ useYesPrice: false });
    const events = linesOf('prod/ws-book-12-markets').flatMap((line) => mapper.map(mapper.parse(line), 1));
    expect(new Set(events.map(({ kind }) => kind))).toEqual(new Set(['snapshot', 'delta']));
    expect(new Set(events.map(({ marketId }) => marketId)).size).toBe(12);
  });

  test("the spec's fill has no fee or side, so it is left to a backfill; its order is read", async () => {
    const kalshi = await scripted({ subaccount: 3 });
    kalshi.account.listen();
    await until(() => expect(kalshi.reconnects).toBe(1));
    const [fill, order] = [load('synthetic/ws-fill'), load('synthetic/ws-user-order')];
    const whole = { ...fill, msg: { ...fill.msg, book_side: 'bid', fee_cost: '3.65' } };
    kalshi.push(load('synthetic/ws-market-position'), order, fill, whole);
    await until(() =>
      expect(kalshi.reports).toMatchObject([{ fill: { price: 750_000, size: 278e6, fee: 3.65e6 } }]),
    );
    expect(kalshi.reconnects).toBe(2);
    expect(readOrder(order.msg)).toMatchObject({ orderId: undefined, venueOrderId: id(1049), state: 'open' });
  });
});
