import { expect, test } from 'vitest';
import { parseDecimal } from '#base/money/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { describeNeeding } from '#testing/needs.ts';
import { readBalance } from './balances.ts';
import { connect, payload } from './connection.fixtures.ts';
import { readGammaRow } from './gamma-row.ts';
import { PolymarketFrameMapper } from './market-frames.ts';
import { readOrderRecord } from './order-record.ts';
import { verdictOf } from './order-reply.ts';
import { fillsOf, takerFee } from './trade-record.ts';

describeNeeding(['shared'], 'captured markets', () => {
  async function lookUp(row, clob?, resolved?) {
    const { wire, markets } = await connect({ walletType: null });
    const found = (body) => () => (body ? { body } : { httpStatus: 404, body: {} });
    wire.answers.set('GET /gamma/markets/keyset', found({ markets: [row] }));
    wire.answers.set(`GET /clob-markets/${row.conditionId}`, found(clob));
    wire.answers.set(`GET /markets/${row.conditionId}`, found(resolved));
    return (await markets.lookUp([`polymarket:${row.conditionId}`]))[0];
  }

  test('a sports market has its fee, its named YES and its result', async () => {
    expect(await lookUp(payload('gamma/market-sports-resolved'))).toMatchObject({
      market: {
        title: expect.stringMatching(/\(YES is FaZe\)$/),
        eventId: 'polymarket:cs2-faze-ill-2026-04-05',
        exclusive: false,
        grid: [{ step: 1_000 }],
        minSize: 5e6,
        fees: { takerRate: 30_000, exponent: 1 },
      },
      status: 'settled',
      result: { payout: 1e6, atMs: Date.UTC(2026, 3, 5, 19, 37, 33) },
    });
  });

  test("a result needs the oracle's word, or else the CLOB's winner", async () => {
    const row = payload('gamma/market-resolved');
    const unsaid = { ...row, umaResolutionStatus: undefined };
    const winners = payload('clob/market-resolved');
    expect((await lookUp(row))?.result?.payout).toBe(0);
    expect((await lookUp({ ...row, outcomePrices: '["0.5", "0.5"]' }))?.result?.payout).toBe(500_000);
    expect((await lookUp(unsaid, undefined, winners))?.result?.payout).toBe(0);
    expect((await lookUp({ ...unsaid, outcomePrices: '["1", "0"]' }, undefined, winners))?.status).toBe(
      'closed',
    );
    expect((await lookUp({ ...row, umaResolutionStatus: 'disputed' }))?.status).toBe('closed');
    expect((await lookUp(payload('gamma/market-closed-but-accepting')))?.status).toBe('closed');
  });

  test.each(['nonbinary', 'zero-zero'])('the legacy %s market has no result', async (name) => {
    const row = payload(`gamma/market-legacy-${name}`);
    expect(await lookUp(row)).toBeUndefined();
    expect(await lookUp(row, { mts: 0.01, mos: 5 })).toMatchObject({ status: 'closed', result: undefined });
  });

  test('a fee that Gamma does not state comes from the CLOB, and is never taken as zero', async () => {
    const row = payload('gamma/market-crypto-open');
    expect(await lookUp(row, { fd: { r: 0.07, e: 1, to: true } })).toMatchObject({
      market: { fees: { takerRate: 70_000 }, closeAtMs: Date.UTC(2026, 2, 12, 9, 25) },
      status: 'open',
    });
    expect(await lookUp(row, {})).toBeUndefined();
    expect(await lookUp(row, { fd: { r: 0.07, e: 1, to: false } })).toBeUndefined();
  });

  test('a market still settles when the CLOB has forgotten its fee', async () => {
    const { wire, markets } = await connect({ walletType: null });
    const row = payload('gamma/market-crypto-open');
    const fees = [{ body: { fd: { r: 0.07, e: 1, to: true } } }, { httpStatus: 404, body: {} }];
    wire.answers.set('GET /gamma/markets/keyset', () => ({ body: { markets: [row] } }));
    wire.answers.set(`GET /clob-markets/${row.conditionId}`, () => fees.shift());
    await markets.lookUp([row.conditionId]);
    Object.assign(row, { closed: true, umaResolutionStatus: 'resolved', outcomePrices: '["1", "0"]' });
    expect(await markets.lookUp([row.conditionId])).toMatchObject([{ result: { payout: 1e6 } }]);
  });

  test('a Protocol V2 market trades by its position ids', () => {
    const row = payload('gamma/market-protocol-v2');
    const [yes, no] = row.positionIds;
    expect(readGammaRow({ ...row, clobTokenIds: '["1", "2"]' }).tokens).toEqual({
      yes,
      no,
      exchange: 'protocolV2',
    });
    expect(() => readGammaRow({ ...row, version: 'v1' })).toThrow('do not fit the version');
  });

  test('events give their markets, without placeholders or unknown versions', async () => {
    const { wire, markets } = await connect({ walletType: null });
    const [[nominee], [bitcoin]] = [payload('gamma/events-negrisk'), payload('gamma/public-search').events];
    const odd = [{ groupItemTitle: 'Person AB' }, { negRiskOther: true }, { version: 'v3' }];
    nominee.markets.push(
      ...odd.map((fields, index) => ({ ...nominee.markets[0], slug: `odd-${index}`, ...fields })),
    );
    wire.answers.set('GET /gamma/events/keyset', () => ({ body: { events: [nominee, bitcoin] } }));
    const found = await markets.discover({ watchlist: [nominee.slug, bitcoin.slug], filters: [] });
    const runner = { eventId: `polymarket:${nominee.slug}`, exclusive: true, category: 'World Elections' };
    expect(found.markets.map(({ market }) => market)).toMatchObject([
      runner,
      runner,
      { eventId: `polymarket:${bitcoin.slug}`, exclusive: false, fees: { takerRate: 0 } },
    ]);
    expect(found.warnings).toEqual([
      'Left out "odd-0" and 1 more on Polymarket: a placeholder has no fixed meaning.',
      'Left out "odd-2" on Polymarket: version "v3" is unknown.',
    ]);
  });

  test.each([
    ['book-2024', 100_000, 140_000],
    ['book-protocol-v2', 640_000, 740_000],
  ])('%s is bid %d and offered at %d', (name, bid, ask) => {
    const mapper = new PolymarketFrameMapper(() => 'yes');
    const { bids, asks }: any = mapper.map({ ...payload(`clob/${name}`), event_type: 'book' }, 1).at(-1);
    expect([bids.at(-1)[0], asks.at(-1)[0]]).toEqual([bid, ask]);
  });

  test('the geoblock names the region', async () => {
    const { wire, connection } = await connect({ walletType: null });
    wire.answers.set('GET /api/geoblock', () => ({ body: payload('clob/geoblock') }));
    const region = (await connection.diagnose()).find(({ check }) => check === 'region');
    expect(region).toMatchObject({ status: 'warning', detail: expect.stringContaining('(US, NY)') });
  });
});

describeNeeding(['shared'], 'captured account records', () => {
  const market = marketWithDefaults('polymarket:0xab', 'polymarket');
  const read = (trade, funder) => {
    const no = trade.maker_orders.find(({ outcome }) => outcome === 'No')?.asset_id;
    return fillsOf(trade, market, { yes: trade.asset_id, no, exchange: 'standard' }, funder);
  };

  test.each([
    ['clob/order', { venueOrderId: 'order_id', state: 'open', matched: 0 }],
    ['ws-user/order-placement', { state: 'open', matched: 0 }],
    ['ws-user/order-cancellation', { state: 'cancelled', matched: 5e6 }],
    ['ws-user/order-invalidated', { state: 'cancelled', matched: 0 }],
    ['ws-user/order-fok-killed', { state: 'cancelled', matched: 0, reason: expect.stringContaining('FOK') }],
  ])('%s', (name, record) => {
    expect(readOrderRecord(payload(name), Date.now())).toMatchObject(record);
  });

  test.each([
    [{ status: 'ORDER_STATUS_CANCELED', expiration: '1060' }, 'expired'],
    [{ status: 'CANCELED', expiration: '1061' }, 'cancelled'],
    [{ status: 'CANCELED_MARKET_RESOLVED', expiration: '1060' }, 'cancelled'],
    [{ status: 'UNMATCHED' }, 'open'],
    [{ status: 'UNMATCHED', order_type: 'FAK' }, 'cancelled'],
    [{ status: 'DELAYED', order_type: 'FOK' }, 'open'],
    [{ status: 'MATCHED', size_matched: '10' }, 'filled'],
  ])('an order with %j is %s', (fields, state) => {
    expect(readOrderRecord({ ...payload('clob/order'), ...fields }, 1_000_000).state).toBe(state);
  });

  test.each([
    ['ws-user/trade-maker-matched-2026', 'provisional'],
    ['clob/trade-maker-confirmed-2026', 'confirmed'],
  ])("%s gives the maker's two legs", (name, status) => {
    const leg = {
      outcome: 'yes',
      side: 'buy',
      price: 370_000,
      size: 5e6,
      fee: 0,
      liquidity: 'maker',
      status,
    };
    expect(read(payload(name), '0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266')).toMatchObject([
      { ...leg, key: 'settlement-maker-buy:a_order_1', atMs: 1735689600000 },
      { ...leg, key: 'settlement-maker-buy:a_order_2' },
    ]);
  });

  test("a taker's price is the legs' average, mirrored where they are on the other outcome", () => {
    const trade = { ...payload('clob/trade-maker-confirmed-2026'), trader_side: 'TAKER' };
    // 10 at 0.37 and 24.6 at 0.36, with a fee of 0.11655 + 0.283392.
    expect(read(trade, trade.maker_address)).toMatchObject([
      { side: 'sell', price: 362_890, size: 34.6e6, fee: 399_940 },
    ]);
  });

  test('the 2024 trades, whose legs have no side', () => {
    const [mined, taken] = ['maker-mined', 'taker-matched'].map((name) => payload(`ws-user/trade-${name}`));
    expect([0, 3].flatMap((index) => read(mined, mined.maker_orders[index].maker_address))).toMatchObject([
      { outcome: 'no', side: 'buy', price: 482_000, size: 10e6, status: 'provisional' },
      { outcome: 'yes', side: 'sell', price: 518_000, size: 5e6 },
    ]);
    expect(read(taken, taken.maker_address)).toMatchObject([
      {
        venueOrderId: taken.taker_order_id,
        side: 'buy',
        price: 520_000,
        size: 5e6,
        fee: 62_400,
        liquidity: 'taker',
      },
    ]);
  });

  test('every fee seen on the chain', () => {
    const fills = payload('chain/taker-fees');
    const fees = fills.map((fill) => {
      const size = Number(fill.side === 'BUY' ? fill.taker_amount_filled : fill.maker_amount_filled);
      const schedule = {
        formula: 'polymarket',
        takerRate: parseDecimal(fill.fee_rate),
        exponent: 1,
      } as const;
      return takerFee(schedule, [{ price: parseDecimal(fill.price), size }]);
    });
    expect(fees).toEqual(fills.map(({ fee }) => Number(fee)));
  });

  test('a balance with unlimited allowances', () => {
    const { amount, allowances } = readBalance(payload('clob/balance-allowance'));
    expect([amount, ...allowances.values()]).toEqual([0, ...Array(3).fill(2n ** 256n - 1n)]);
  });

  const signed: any = {
    id: `0x${'ab'.repeat(32)}`,
    terms: { side: 'buy', type: 'ioc' },
    makerAmount: 5e6,
    shares: 7_575_700,
  };
  const judge = ({ httpStatus: status, headers, body }) => {
    const [json, text] = typeof body === 'string' ? [undefined, body] : [body, JSON.stringify(body)];
    const verdict = verdictOf({ status, headers: new Headers(headers), json, text }, signed);
    return verdict.kind === 'order' ? `${verdict.state} ${verdict.matched}` : verdict.kind;
  };

  test('the replies to an order', () => {
    const replies = payload('clob/order-replies').filter(({ name }) => !name.startsWith('cancel'));
    const verdicts = replies.map((reply) => judge({ ...reply, body: [reply.body].flat()[0] }));
    expect(verdicts).toEqual(['open 0', 'filled 7575758', 'open 0', 'refused', 'refused', 'cancelled 0']);
  });

  test('of all the errors, only a 400, 401 or 403 proves a refusal', () => {
    const errors = payload('clob/errors').filter(({ name }) => !name.startsWith('heartbeat'));
    const expected = errors.map(({ httpStatus, body }) => {
      if (/FOK|FAK/.test(body.error)) return 'cancelled 0';
      return [400, 401, 403].includes(httpStatus) && !body.error.endsWith('Duplicated.')
        ? 'refused'
        : 'unknown';
    });
    expect(errors.map(judge)).toEqual(expected);
  });

  test.each(payload('clob/order-replies').filter(({ name }) => name.startsWith('cancel')) as any[])(
    'the reply "$name" does not end an order that it does not list as cancelled',
    async (reply) => {
      const { wire, market: open, place, account, last } = await connect();
      const order = await place(await open(), { type: 'rest', price: '0.41' });
      wire.answers.set('DELETE /order', () => reply);
      await account.cancel(order);
      expect(last(order).state).toBe('open');
    },
  );
});
