import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { SNOW, venue } from './client.fixtures.ts';

test('a fault on a create decides what the client hears and whether the order exists', async () => {
  const { control, refusal } = await venue({ faultDelayMs: 20 });
  for (const [fault, acted, heard, placed] of [
    ['lostRequest', undefined, 'cut', 0],
    ['lostReply', undefined, 'cut', 1],
    ['lateReply', undefined, '201', 1],
    ['rateLimited', undefined, '429 too_many_requests', 0],
    ['restarting', undefined, '503 service_unavailable', 0],
    ['serverError', false, '500 internal_server_error', 0],
    ['serverError', true, '500 internal_server_error', 1],
  ]) {
    const before = control.records().orders.length;
    control.failNext(fault, { method: 'POST', path: '/orders', acted });
    expect([await refusal({}).catch(() => 'cut'), control.records().orders.length - before], fault).toEqual([
      heard,
      placed,
    ]);
  }
});

test('a late reply is acted on while the client still waits', async () => {
  const { control, place } = await venue({ faultDelayMs: 60_000 });
  control.failNext('lateReply');
  const heard = vi.fn();
  place().then(heard, () => {});
  await vi.waitUntil(() => control.records().orders.length === 1, { timeout: 10_000 });
  await place();
  expect(heard).not.toHaveBeenCalled();
});

test('a lagging read misses a new order, and the data timestamp admits it', async () => {
  const { control, place, call, get } = await venue({ faultDelayMs: 60_000 });
  const { order_id, ts_ms } = await place();
  control.failNext('laggingRead', { path: '/portfolio/orders' });
  expect(Date.parse((await get('/exchange/user_data_timestamp')).as_of_time)).toBeLessThan(ts_ms);
  expect((await call('GET', `/portfolio/orders/${order_id}`)).status).toBe(404);
  expect((await call('GET', `/portfolio/orders/${order_id}`)).status).toBe(200);
});

test('the seed decides which calls fail', async () => {
  const statuses = async (seed) => {
    const { call } = await venue({ seed, faults: { rateLimited: 0.5 } });
    const seen = [];
    for (let count = 0; count < 16; count++) seen.push((await call('GET', '/exchange/status')).status);
    return seen;
  };
  const first = await statuses(5);
  expect(await statuses(5)).toEqual(first);
  expect(await statuses(6)).not.toEqual(first);
});

test('streams repeat, reorder, skip, garble, stall and drop', async () => {
  const { control, listen, place } = await venue();
  const { socket, frames, send, drain } = await listen();
  const afterTwoFills = async (fault) => {
    await drain();
    control.failNext(fault);
    for (const size of ['1', '2'])
      control.tradeByHand({ marketId: `kalshi:${SNOW}`, outcome: 'yes', side: 'buy', size });
    return (await drain()).map(({ type, seq, msg }) => seq ?? msg?.count_fp ?? type);
  };
  send('subscribe', { channels: ['fill'] });
  expect(await afterTwoFills('repeatedFill')).toEqual(['1.00', '1.00', '2.00']);
  expect(await afterTwoFills('reorderedFills')).toEqual(['2.00', '1.00']);
  expect(await afterTwoFills('malformedFrame')).toEqual(['malformed', '2.00']);
  send('subscribe', { channels: ['orderbook_delta'], market_ticker: SNOW });
  expect(await afterTwoFills('gap')).toEqual(['1.00', '2.00', 3]);

  control.failNext('stall');
  await place({ price: '0.50' });
  await place({ price: '0.50' });
  expect(socket.readyState).toBe(socket.OPEN);
  control.dropSockets();
  await once(socket, 'close');
  expect(frames).toEqual([]);
});

test('an unknown fault or an impossible rate is refused', async () => {
  const { control } = await venue();
  expect(() => control.failNext('meteor')).toThrow('"meteor" is not a fault');
  expect(() => control.setFaults({ gap: 2 })).toThrow('from 0 to 1');
});
