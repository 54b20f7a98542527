import { expect, test, vi } from 'vitest';
import { orderBody, ORDERS, REGATTA, SNOW, venue, verdict } from '../client.fixtures.ts';

const now = { time_in_force: 'immediate_or_cancel' };
const statuses = (control) => control.records().orders.map(({ status }) => status);

test('a refused order names its cause and leaves no trace', async () => {
  const { control, refusal, call } = await venue();
  const later = Math.floor(Date.now() / 1_000) + 60;
  for (const [terms, expected] of [
    [{ count: 1 }, '400 bad_request'],
    [{ side: undefined }, '400 missing_parameters'],
    [{ side: 'yes' }, '400 invalid_parameters'],
    [{ client_order_id: 'a b' }, '400 invalid_parameters'],
    [{ client_order_id: 'a'.repeat(65) }, '400 invalid_parameters'],
    [{ price: '0.315' }, '400 invalid_price'],
    [{ price: '0.00' }, '400 invalid_price'],
    [{ price: '1.00' }, '400 invalid_price'],
    [{ ticker: 'SIMROCKET-S1-Y', price: '0.105' }, '400 invalid_price'],
    [{ count: '0' }, '400 invalid_order_size'],
    [{ count: '1.005' }, '400 invalid_order_size'],
    [{ ticker: 'SIMFOG-S1-Y', count: '1.50' }, '400 invalid_order_size'],
    [{ count: '20000' }, '400 insufficient_balance'],
    [{ ticker: REGATTA, count: '4000' }, '400 insufficient_balance'],
    [{ price: '0.50', post_only: true }, '400 invalid_order'],
    [{ ...now, post_only: true }, "400 Post_only_but_execution_type_can't_rest"],
    [{ reduce_only: true }, '400 invalid_order'],
    [{ ...now, expiration_time: later }, '400 Cannot_specify_both_IoC_and_expiration_timestamp'],
    [{ expiration_time: later - 120 }, '400 EXPIRED_TIMESTAMP'],
    [{ ticker: 'constructor' }, '404 market_not_found'],
    [{ exchange_index: 3 }, '404 market_not_found'],
    [{ subaccount: 1 }, '404 insufficient_shard_balance'],
    [{ ticker: 'SIMPARADE-D3-Y' }, '409 market_inactive'],
    [
      { price: '0.50', count: '101', time_in_force: 'fill_or_kill' },
      '409 fill_or_kill_insufficient_resting_volume',
    ],
  ]) {
    expect(await refusal(terms), JSON.stringify(terms)).toBe(expected);
  }
  expect(verdict(await call('POST', '/portfolio/orders', orderBody()))).toBe(
    '410 deprecated_v1_order_endpoint',
  );
  expect(verdict(await call('DELETE', '/portfolio/orders/x'))).toBe('410 deprecated_v1_order_endpoint');
  expect(control.records()).toEqual({ cash: '5000', positions: [], orders: [], fills: [] });
  expect(await refusal({ ticker: 'SIMROCKET-S1-Y', price: '0.095' })).toBe('201');
});

test('an order walks the book, and its time in force decides the rest', async () => {
  const { control, book, place } = await venue();
  book(
    SNOW,
    [['0.40', '10']],
    [
      ['0.50', '10'],
      ['0.60', '10'],
    ],
  );
  expect(await place(now)).toMatchObject({ fill_count: '0.00', remaining_count: '0.00' });
  expect(await place({ price: '0.70', count: '25' })).toMatchObject({
    fill_count: '20.00',
    remaining_count: '5.00',
    average_fill_price: '0.5500',
    average_fee_paid: '0.01715',
  });
  book(SNOW, [], [['0.65', '5']]);
  expect(control.records().fills.at(-1)).toMatchObject({ price: '0.7', size: '5', fee: '0' });
  book(SNOW, [['0.40', '30']], []);
  expect(await place({ ...now, side: 'ask', count: '99', reduce_only: true })).toMatchObject({
    fill_count: '25.00',
    average_fill_price: '0.4000',
  });
  expect(await place({ side: 'ask', count: '5', time_in_force: 'fill_or_kill' })).toMatchObject({
    fill_count: '5.00',
  });
  expect(statuses(control)).toEqual(['cancelled', 'filled', 'filled', 'filled']);
});

test('resting orders hold cash back, except where they close a position', async () => {
  const { control, place, refusal } = await venue();
  await place({ ...now, price: '0.50' });
  control.transfer('-3990');
  expect(await refusal({})).toBe('201');
  expect(await refusal({})).toBe('400 insufficient_balance');
  expect(await refusal({ side: 'ask', price: '0.60' })).toBe('201');
  expect(await refusal({ side: 'ask', price: '0.60' })).toBe('400 insufficient_balance');
});

test('a client id is reserved only while its order is open', async () => {
  const { control, place, refusal, cancel } = await venue();
  const { order_id } = await place({ client_order_id: 'a' });
  expect(await refusal({ client_order_id: 'a' })).toBe('409 order_already_exists');
  await cancel(order_id);
  for (let round = 0; round < 2; round++) await place({ ...now, client_order_id: 'a', price: '0.50' });
  expect(control.records().positions).toMatchObject([{ size: '20' }]);
});

test("a cancel's 404 proves nothing", async () => {
  const { control, place, cancel } = await venue();
  const { order_id } = await place({ ticker: REGATTA });
  const unknown = await cancel('no-such-order');
  expect(verdict(unknown)).toBe('404 not_found');
  expect((await cancel(order_id, '')).body).toEqual(unknown.body);
  expect((await cancel(order_id, `market_ticker=${REGATTA}&subaccount=1`)).body).toEqual(unknown.body);
  expect(statuses(control)).toEqual(['open']);
  expect((await cancel(order_id, `market_ticker=${REGATTA}`)).body).toMatchObject({ reduced_by: '10.00' });
  expect((await cancel(order_id, `market_ticker=${REGATTA}`)).body).toEqual(unknown.body);
});

test('self-trade prevention stops the taker or cancels the maker', async () => {
  const { control, book, place } = await venue();
  book(
    SNOW,
    [
      ['0.45', '2'],
      ['0.40', '100'],
    ],
    [],
  );
  await place({ price: '0.42' });
  expect(await place({ side: 'ask' })).toMatchObject({ fill_count: '2.00', remaining_count: '0.00' });
  expect(statuses(control)).toEqual(['open', 'cancelled']);
  expect(await place({ side: 'ask', self_trade_prevention_type: 'maker' })).toMatchObject({
    fill_count: '10.00',
  });
  expect(statuses(control)).toEqual(['cancelled', 'cancelled', 'filled']);
});

test('a timed order expires with no call to prompt it', async () => {
  const { control, place } = await venue();
  await place({ expiration_time: Math.ceil(Date.now() / 1_000) + 1 });
  await vi.waitFor(() => expect(statuses(control)).toEqual(['cancelled']), { timeout: 10_000 });
});

test('pauses block creates, then cancels too, and reactivating a market clears it', async () => {
  const { control, place, refusal, cancel, get } = await venue();
  const { order_id } = await place();
  await place();
  await place({ cancel_order_on_pause: true });
  control.setPause('exchange');
  expect(verdict(await cancel(order_id))).toBe('409 exchange_is_paused');
  control.setPause('trading');
  expect(await get('/exchange/status')).toMatchObject({ exchange_active: true, trading_active: false });
  expect(await refusal({})).toBe('409 trading_is_paused');
  expect(verdict(await cancel(order_id))).toBe('200');
  control.setPause('none');
  control.setStatus(`kalshi:${SNOW}`, 'inactive');
  expect(statuses(control)).toEqual(['cancelled', 'open', 'cancelled']);
  control.setStatus(`kalshi:${SNOW}`, 'active');
  expect(statuses(control)).not.toContain('open');
});

test('a batch is not atomic, and an empty order id cancels everything', async () => {
  const { control, call, cancel } = await venue();
  const orders = [orderBody(), orderBody({ price: '0.305' }), orderBody({ ticker: REGATTA })];
  const { body } = await call('POST', `${ORDERS}/batched`, { orders });
  expect(body.orders.map(({ error }) => error?.code)).toEqual([undefined, 'invalid_price', undefined]);
  const cancels = [body.orders[0], body.orders[2]].map(({ order_id }) => ({ order_id }));
  const cancelled = await call('DELETE', `${ORDERS}/batched`, { orders: cancels });
  expect(cancelled.body.orders.map(({ reduced_by }) => reduced_by)).toEqual(['10.00', '0.00']);
  expect(verdict(await cancel(''))).toBe('204');
  expect(statuses(control)).toEqual(['cancelled', 'cancelled']);
});
