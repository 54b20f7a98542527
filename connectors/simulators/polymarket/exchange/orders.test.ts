import { expect, test } from 'vitest';
import { join, levels, startTrading } from '../simulator.fixtures.ts';

const inSeconds = (seconds) => Math.floor(Date.now() / 1_000) + seconds;
const FAK = { orderType: 'FAK' };

test('each broken rule has its own refusal, and leaves no order', async () => {
  const { place, control } = await startTrading();
  for (const [[side, shares, cash, more], text] of [
    [['BUY', 10, 4.25], 'Price (0.425) breaks minimum tick size rule: 0.01'],
    [['BUY', 3, 1.2], 'Size (3) lower than the minimum: 5'],
    [['BUY', 10, 10], 'invalid price (1), min: 0.01 - max: 0.99'],
    [['BUY', 10.005, 4.002], 'taker amount a max of 2 decimals'],
    [['BUY', 10.01, 5.2052, FAK], 'market buy orders maker amount supports a max accuracy of 2 decimals'],
    [['BUY', 9.9, 0.99, FAK], 'invalid amount for a marketable BUY order ($0.99), min size: 1'],
    [['BUY', 10, 5.2, { postOnly: true }], 'order crosses book'],
    [['BUY', 10, 4, { orderType: 'GTD', expiration: inSeconds(170) }], 'invalid expiration'],
    [['BUY', 10, 4, { expiration: inSeconds(900) }], 'invalid expiration'],
    [['BUY', 20_000, 8_000], 'the balance is not enough'],
    [['SELL', 10, 6], 'the balance is not enough'],
  ]) {
    expect(await place(side, shares, cash, more)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining(text) },
    });
  }
  expect(control.records().orders).toEqual([]);
});

test('a resend is Duplicated, even when the reply was lost or the order killed', async () => {
  const { sign, send, control } = await startTrading();
  const [resting, killed] = [await sign('BUY', 10, 4), await sign('BUY', 200, 104, { orderType: 'FOK' })];
  control.failNext('lostReply', { method: 'POST' });
  await expect(send('POST', '/order', resting)).rejects.toThrow('fetch failed');
  expect((await send('POST', '/order', killed)).body.error).toMatch('fully filled or killed');
  for (const body of [resting, killed])
    expect((await send('POST', '/order', body)).body.error).toMatch('Duplicated.');
  expect(control.records().orders.map(({ status }) => status)).toEqual(['open', 'cancelled']);
});

test('a batch judges each entry, and refuses with success still true', async () => {
  const { sign, send } = await startTrading();
  const { body } = await send('POST', '/orders', [
    await sign('BUY', 10, 4),
    await sign('BUY', 10, 4, FAK),
    {},
  ]);
  expect(body).toMatchObject([
    { success: true, status: 'live' },
    { success: true, status: '', errorMsg: expect.stringContaining('no orders found to match') },
    { success: true, status: '', orderID: '', errorMsg: 'Invalid order payload' },
  ]);
});

test('an immediate buy spends its cash, and matches on the signed ratio', async () => {
  const { place, control, market } = await startTrading();
  control.setBook(market.marketId, { bids: [], asks: levels('100@0.56') });
  expect((await place('BUY', 9, 5.22, FAK)).body).toMatchObject({
    makingAmount: '5.22',
    takingAmount: '9.321429',
  });
  expect((await place('BUY', 17.8572, 10, FAK)).body.error).toMatch('no orders found');
  expect((await place('BUY', 17.8571, 10, FAK)).body.status).toBe('matched');
});

test('a taker sees its limit on top, legs on the other outcome, and pays the fee on confirmation', async () => {
  const { place, send, control, confirm, market } = await startTrading();
  await place('BUY', 150, 90);
  expect((await send('GET', '/data/trades')).body.data).toMatchObject([
    {
      trader_side: 'TAKER',
      price: '0.6',
      size: '150',
      fee_rate_bps: '0',
      maker_orders: [
        { outcome: 'No', side: 'BUY', price: '0.48', matched_amount: '100' },
        { outcome: 'No', side: 'BUY', price: '0.44', matched_amount: '50' },
      ],
    },
  ]);
  expect(control.records().cash).toBe('5000');
  confirm();
  // 52 + 28, and 1% of 100 × 0.52 × 0.48 + 50 × 0.56 × 0.44.
  expect(control.records()).toMatchObject({
    cash: '4919.6272',
    positions: [{ marketId: market.marketId, outcome: 'yes', size: '150' }],
  });
});

test("two wallets mint a pair, and the maker's view is headed by the taker's terms", async () => {
  const { place, send, control, confirm, market, venue, funder } = await startTrading();
  const other = await join(venue, 'safe', 'other');
  const { orderID } = (await place('BUY', 20, 10.2)).body;
  await other.place('BUY', 10, 4.9, { outcome: 'no' });
  confirm();
  expect((await send('GET', '/data/trades')).body.data).toMatchObject([
    {
      trader_side: 'MAKER',
      asset_id: market.tokens.no,
      price: '0.49',
      owner: other.creds.key,
      maker_orders: [{ order_id: orderID, price: '0.51', matched_amount: '10' }],
    },
  ]);
  expect((await send('GET', `/data/trades?asset_id=${market.tokens.yes}`)).body.data).toEqual([]);
  expect([funder, other.funder].map((address) => control.records(address).cash)).toEqual([
    '4994.9',
    '4995.07501',
  ]);
  expect((await other.send('DELETE', '/order', { orderID })).body.canceled).toEqual([]);
});

test('shares sell only once confirmed and cached, and dust stays behind unlisted', async () => {
  const { place, send, read, control, confirm, market, funder } = await startTrading();
  const update = `/balance-allowance/update?asset_type=CONDITIONAL&signature_type=2&token_id=${market.tokens.yes}`;
  await place('BUY', 19.2307, 10, FAK);
  confirm();
  expect((await place('SELL', 19.23, 9.615, FAK)).status).toBe(400);
  await send('GET', update);
  await place('BUY', 10, 5.2);
  expect((await place('SELL', 29.23, 14.615, FAK)).status).toBe(400);
  confirm();
  expect((await read(`/data-api/v2/positions?user=${funder}`)).data).toMatchObject([
    { current_size: 29.2307 },
  ]);
  expect((await place('SELL', 29.23, 14.615, FAK)).body).toMatchObject({ takingAmount: '14.615' });
  confirm();
  expect(control.records().positions).toMatchObject([{ size: '0.00077' }]);
  expect((await read(`/data-api/v2/positions?user=${funder}`)).data).toEqual([]);
});

test('an unsettled trade holds cash, and a failed one moves nothing', async () => {
  const { place, send, control, confirm } = await startTrading();
  control.failNext('failedTrade');
  await place('BUY', 100, 52);
  expect((await place('BUY', 12_500, 5_000)).body.error).toMatch('sum of matched orders: 52249600');
  confirm();
  expect((await send('GET', '/data/trades')).body.data).toMatchObject([{ status: 'FAILED' }]);
  expect(control.records()).toMatchObject({ cash: '5000', positions: [], fills: [] });
  expect((await place('BUY', 12_500, 5_000)).body.status).toBe('live');
});

test('a GTD order ends a minute before its expiration', async () => {
  const { place, control } = await startTrading();
  await place('BUY', 10, 4, { orderType: 'GTD', expiration: inSeconds(600) });
  control.setConditions({ clockAheadMs: 520_000 });
  expect(control.records().orders[0].status).toBe('open');
  control.setConditions({ clockAheadMs: 540_000 });
  expect(control.records().orders[0].status).toBe('cancelled');
});

test('a delayed order cannot be cancelled, and meets the book as it is afterwards', async () => {
  const { place, send, control, market } = await startTrading();
  control.setMarket(market.marketId, { delaySeconds: 20 });
  const { orderID, status } = (await place('BUY', 10, 5.2)).body;
  expect(status).toBe('delayed');
  expect((await send('DELETE', '/order', { orderID })).body.canceled).toEqual([]);
  control.setBook(market.marketId, { bids: [], asks: levels('6@0.51') });
  control.setConditions({ clockAheadMs: 20_000 });
  expect((await send('GET', `/data/order/${orderID}`)).body).toMatchObject({
    status: 'LIVE',
    size_matched: '6',
  });
});

test('a result cancels orders, and winnings wait for redemption', async () => {
  const { place, send, read, control, market, funder } = await startTrading();
  const { orderID } = (await place('BUY', 10, 4)).body;
  control.tradeByHand({ marketId: market.marketId, outcome: 'no', side: 'buy', size: '40' });
  control.settle(market.marketId, '0');
  expect((await send('GET', `/data/order/${orderID}`)).body.status).toBe('CANCELED_MARKET_RESOLVED');
  expect((await read(`/data-api/v2/positions?user=${funder}`)).data).toMatchObject([{ redeemable: true }]);
  expect(control.records().cash).toBe('4979.9');
  control.redeem();
  expect(control.records()).toMatchObject({ cash: '5019.9', positions: [] });
});
