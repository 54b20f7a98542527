import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { clientOf, REGATTA, SNOW, venue } from '../client.fixtures.ts';

const snow = `kalshi:${SNOW}`;

test('seq counts per sid across markets, and acknowledgements use up numbers', async () => {
  const { listen, place } = await venue();
  const { send, drain } = await listen();
  send('subscribe', { channels: ['orderbook_delta', 'trade'], market_tickers: [SNOW] });
  send('subscribe', { channels: ['orderbook_delta'], market_tickers: [SNOW, REGATTA, 'UNKNOWN'] });
  const frames = await drain();
  await place({ price: '0.50' });
  send('update_subscription', { sid: 1, action: 'get_snapshot', market_tickers: [SNOW] });
  send('update_subscription', { sids: [1], action: 'delete_markets', market_tickers: [SNOW] });
  frames.push(...(await drain()));
  await place();
  send('unsubscribe', { sids: [1] });
  frames.push(...(await drain()));
  expect(frames.map(({ type, sid, seq }) => [type, sid, seq].join(' ').trim())).toEqual([
    'subscribed',
    'subscribed',
    'orderbook_snapshot 1 1',
    'ok 1 2',
    'orderbook_snapshot 1 3',
    'trade 2 1',
    'orderbook_delta 1 4',
    'orderbook_snapshot 1 5',
    'ok 1 6',
    'unsubscribed 1 7',
  ]);
});

test.each([
  [true, '0.5200'],
  [undefined, '0.4800'],
])('with use_yes_price %s an ask at 0.52 reads %s', async (use_yes_price, price) => {
  const { listen, book, place } = await venue();
  book(SNOW, [], [['0.52', '2']]);
  const { send, drain } = await listen();
  send('subscribe', { channels: ['orderbook_delta'], market_ticker: SNOW, use_yes_price });
  const [, snapshot] = await drain();
  expect(snapshot.msg.no_dollars_fp).toEqual([[price, '2.00']]);
  expect(snapshot.msg).not.toHaveProperty('yes_dollars_fp');
  await place({ side: 'ask', price: '0.52', client_order_id: 'mine' });
  expect(await drain()).toMatchObject([
    { msg: { side: 'no', price_dollars: price, delta_fp: '10.00', client_order_id: 'mine' } },
  ]);
});

test('fills and orders go unnumbered to their owner alone', async () => {
  const { url, control, listen, place, get } = await venue();
  const [own, other] = [await listen(), await clientOf(url, control.addKey({ newAccount: true })).listen()];
  for (const { send, drain } of [own, other]) {
    send('subscribe', { channels: ['fill', 'user_orders'] });
    await drain();
  }
  await place({ side: 'ask', price: '0.40', client_order_id: 'mine' });
  const [fill, order] = await own.drain();
  const { fill_id } = (await get('/portfolio/fills')).fills[0];
  expect(fill.msg).toMatchObject({
    trade_id: fill_id,
    client_order_id: 'mine',
    book_side: 'ask',
    post_position_fp: '-10.00',
  });
  expect(fill).not.toHaveProperty('seq');
  expect(order).toMatchObject({ type: 'user_order', msg: { status: 'executed' } });
  expect(await other.drain()).toEqual([]);
});

test('the lifecycle channel tells of pauses, grids and results', async () => {
  const { control, listen } = await venue();
  const { send, drain } = await listen();
  send('subscribe', { channels: ['market_lifecycle_v2'] });
  await drain();
  control.setStatus(snow, 'inactive');
  control.setGrid(snow, 'deci_cent');
  control.settle(snow, '0.5');
  expect((await drain()).map(({ msg }) => msg)).toMatchObject([
    { event_type: 'deactivated' },
    { event_type: 'price_level_structure_updated', price_ranges: [{ step: '0.0010' }] },
    { event_type: 'close_date_updated' },
    { event_type: 'determined', result: 'scalar', settlement_value: '0.5000' },
    { event_type: 'settled' },
  ]);
});

test('a bad command gets its numbered error, and pings keep coming', async () => {
  const { listen } = await venue({ pingIntervalMs: 200 });
  const { socket, send, drain } = await listen();
  socket.send('{');
  send('dance');
  send('subscribe');
  send('subscribe', { channels: ['toString'] });
  send('subscribe', { channels: 'fill' });
  send('subscribe', { channels: ['orderbook_delta'] });
  send('unsubscribe', { sids: [9] });
  expect((await drain()).map(({ msg }) => msg.code)).toEqual([1, 5, 2, 8, 11, 14, 7]);
  expect(String((await once(socket, 'ping'))[0])).toBe('heartbeat');
});

test('on moving markets, a snapshot plus its deltas equals the book', async () => {
  const { control, listen } = await venue({ moving: true });
  const { send, frames, drain } = await listen();
  send('subscribe', {
    channels: ['orderbook_delta'],
    market_tickers: control.markets().map(({ marketId }) => marketId.slice(7)),
    use_yes_price: true,
  });
  await vi.waitUntil(() => frames.some(({ type }) => type === 'orderbook_delta'), { timeout: 10_000 });
  control.setPause('trading');
  const sizes = new Map();
  for (const { msg } of (await drain()).slice(1)) {
    const levels = msg.delta_fp
      ? [[msg.price_dollars, msg.delta_fp]]
      : [...(msg.yes_dollars_fp ?? []), ...(msg.no_dollars_fp ?? [])];
    for (const [price, size] of levels) {
      const key = `kalshi:${msg.market_ticker} ${Number(price)}`;
      sizes.set(key, (sizes.get(key) ?? 0) + Number(size));
    }
  }
  const books = control
    .markets()
    .flatMap(({ marketId, book }) =>
      [...book.bids, ...book.asks].map(({ price, size }) => [`${marketId} ${price}`, Number(size)]),
    );
  expect(new Map([...sizes].filter(([, size]) => size !== 0))).toEqual(new Map(books));
});
