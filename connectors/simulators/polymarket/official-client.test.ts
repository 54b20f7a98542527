import { expect, test } from 'vitest';
import { walletTypes } from './chain/addresses.ts';
import { join, startVenue } from './simulator.fixtures.ts';

test.each(walletTypes)(
  'the official client places and cancels from a %s wallet on each exchange',
  async (type) => {
    const venue = await startVenue();
    const { client } = await join(venue, type);
    const markets = venue.control.markets();
    const kinds = [markets[0], markets.find((m) => m.negRisk), markets.find((m) => m.version === 'v2')];
    const ids = [];
    for (const { tokens, version } of kinds) {
      const terms = { tokenID: tokens.yes, side: 'BUY', price: 0.1, size: 10 };
      const reply = await client.postOrder(
        await client.createOrder(terms, { version: version === 'v2' ? 3 : 2 }),
      );
      expect(reply).toMatchObject({ success: true, status: 'live', errorMsg: '' });
      ids.push(reply.orderID);
    }
    expect((await client.getOpenOrders()).map(({ id }) => id)).toEqual(ids);
    expect(await client.cancelOrder({ orderID: ids[0] })).toEqual({ canceled: [ids[0]], not_canceled: {} });
    expect((await client.cancelMarketOrders({ market: kinds[1].conditionId })).canceled).toEqual([ids[1]]);
    expect((await client.cancelAll()).canceled).toEqual([ids[2]]);
    expect((await client.cancelOrders([ids[0]])).not_canceled[ids[0]]).toMatch('already canceled or matched');
  },
);

test('an order signed for another exchange has an invalid signature', async () => {
  const venue = await startVenue();
  const { client } = await join(venue);
  for (const market of venue.control.markets().filter((m) => m.negRisk || m.version === 'v2')) {
    const terms = { tokenID: market.tokens.yes, side: 'BUY', price: 0.1, size: 10 };
    const reply = await client.postOrder(await client.createOrder(terms, { negRisk: false }));
    expect(reply).toMatchObject({ status: 400, error: 'invalid signature' });
  }
});

test('its market order trades, and it agrees on the hash of a book', async () => {
  const venue = await startVenue();
  const { client } = await join(venue);
  venue.control.setConditions({ confirmMs: 0 });
  const tokenID = venue.market.tokens.yes;
  const reply = await client.createAndPostMarketOrder({ tokenID, side: 'BUY', amount: 13 }, {}, 'FAK');
  expect(reply).toMatchObject({ status: 'matched', makingAmount: '13', takingAmount: '25' });
  await expect.poll(async () => (await client.getTrades())[0].status).toBe('CONFIRMED');
  const book = await client.getOrderBook(tokenID);
  expect(book.asks.at(-1)).toEqual({ price: '0.52', size: '75' });
  expect(await client.getOrderBookHash({ ...book })).toBe(book.hash);
});
