import { once } from 'node:events';
import { expect, test } from 'vitest';
import { levels, listen, startTrading, startVenue } from '../simulator.fixtures.ts';

const types = (frames) => frames.map(({ event_type }) => event_type);
const follow = ({ url, market }, more = {}) =>
  listen(url, '/ws/market', { type: 'market', assets_ids: [market.tokens.yes], ...more });
const logIn = ({ url, creds }) =>
  listen(url, '/ws/user', { type: 'user', auth: { ...creds, apiKey: creds.key } });

test('a ping before subscribing, or a wrong secret, closes the socket', async () => {
  const venue = await startTrading();
  const early = await listen(venue.url, '/ws/market', 'PING');
  expect((await once(early.socket, 'close'))[0]).toBe(1008);
  const wrong = await logIn({ ...venue, creds: { ...venue.creds, secret: 'wrong' } });
  expect((await once(wrong.socket, 'close'))[0]).toBe(1008);
});

test('a snapshot comes once, and changes give new totals for both tokens', async () => {
  const venue = await startVenue();
  const { yes, no } = venue.market.tokens;
  const { drain, say } = await follow(venue);
  expect(await drain()).toMatchObject([{ event_type: 'book', asks: levels('100@0.56', '100@0.52') }]);
  say({ operation: 'subscribe', assets_ids: [yes] });
  venue.control.setBook(venue.market.marketId, { bids: levels('130@0.5'), asks: levels('100@0.56') });
  expect((await drain()).map(({ price_changes }) => price_changes)).toMatchObject([
    [
      { asset_id: yes, side: 'SELL', price: '0.52', size: '0', best_ask: '0.56' },
      { asset_id: no, side: 'BUY', price: '0.48', size: '0', best_bid: '0.44' },
      { asset_id: yes, side: 'BUY', price: '0.5', size: '130' },
      { asset_id: no, side: 'SELL', price: '0.5', size: '130' },
    ],
  ]);
  for (const operation of ['unsubscribe', 'subscribe']) say({ operation, assets_ids: [yes] });
  expect(types(await drain())).toEqual(['book']);
});

test('trades and ticks reach everyone, and results only those who ask', async () => {
  const venue = await startTrading();
  const [plain, custom] = [await follow(venue), await follow(venue, { custom_feature_enabled: true })];
  await Promise.all([plain.drain(), custom.drain()]);
  await venue.place('BUY', 10, 5.2);
  venue.control.setMarket(venue.market.marketId, { tick: '0.001' });
  venue.control.settle(venue.market.marketId, '1');
  expect(types(await plain.drain())).toEqual([
    'price_change',
    'book',
    'last_trade_price',
    'tick_size_change',
    'price_change',
  ]);
  expect((await custom.drain()).at(-1)).toMatchObject({
    event_type: 'market_resolved',
    winning_asset_id: venue.market.tokens.yes,
  });
});

test('a gap loses a change, a malformed frame is cut short, and a stall still answers pings', async () => {
  const venue = await startVenue();
  const { drain, texts } = await follow(venue);
  await drain();
  const heard = [];
  for (const [index, fault] of ['gap', 'malformedFrame', 'stall', undefined].entries()) {
    if (fault) venue.control.failNext(fault);
    venue.control.setBook(venue.market.marketId, { bids: levels(`${index + 1}@0.5`), asks: [] });
    heard.push(...(await drain()));
  }
  expect(heard).toEqual([]);
  expect(texts.filter((text) => text !== 'PONG')).toEqual([expect.stringMatching(/^\{"market"/)]);
});

test("a resting order's life is told step by step", async () => {
  const venue = await startTrading();
  const { drain } = await logIn(venue);
  await drain();
  await venue.place('BUY', 10, 5.1);
  venue.control.setBook(venue.market.marketId, { bids: [], asks: levels('4@0.51') });
  await venue.send('DELETE', '/cancel-all');
  venue.confirm();
  expect((await drain()).map(({ type, status }) => `${type} ${status}`)).toEqual([
    'PLACEMENT LIVE',
    'UPDATE LIVE',
    'TRADE MATCHED_NOT_BROADCASTED',
    'CANCELLATION CANCELED',
    'TRADE MATCHED',
    'TRADE MINED',
    'TRADE CONFIRMED',
  ]);
});

test('a filled FOK sends no order event, and a killed one gives its size in cash', async () => {
  const venue = await startTrading();
  const { drain } = await logIn(venue);
  await drain();
  await venue.place('BUY', 10, 5.2, { orderType: 'FOK' });
  expect(types(await drain())).toEqual(['trade']);
  await venue.place('BUY', 10, 4, { orderType: 'FOK' });
  expect(await drain()).toMatchObject([
    { original_size: '4', size_matched: '', status: expect.stringMatching(/^CANCELED_order/) },
  ]);

  venue.control.failNext('reorderedFills');
  venue.control.failNext('repeatedFill');
  venue.confirm();
  expect((await drain()).map(({ status }) => status)).toEqual(['MINED', 'MINED', 'MATCHED', 'CONFIRMED']);
});
