import { expect, test } from 'vitest';
import { decimal, times, total } from '../../common/decimal.ts';
import { Random } from '../../common/random.ts';
import { clientOf, REGATTA, SNOW, venue, verdict } from '../client.fixtures.ts';

const snow = `kalshi:${SNOW}`;

test('YES and NO net at once, for maker and taker alike', async () => {
  const { url, control, book, place, get } = await venue();
  book(SNOW, [], []);
  const other = control.addKey({ newAccount: true });
  const taker = clientOf(url, other);
  for (const [side, otherSide, price] of [
    ['bid', 'ask', '0.48'],
    ['ask', 'bid', '0.52'],
  ]) {
    await place({ side, price, count: '1' });
    await taker.place({ side: otherSide, price, count: '1' });
  }
  expect([control.records().cash, control.records(other.keyId).cash]).toEqual(['5000.04', '4999.925']);
  expect((await get('/portfolio/positions')).market_positions).toMatchObject([
    { position_fp: '0.00', realized_pnl_dollars: '0.040000', total_traded_dollars: '0.960000' },
  ]);
  expect((await get('/portfolio/positions?count_filter=position')).market_positions).toEqual([]);
  const [last] = (await taker.get('/portfolio/fills')).fills;
  expect(last).toMatchObject({ book_side: 'bid', action: 'sell', side: 'yes', fee_cost: '0.017500' });
  expect(last).not.toHaveProperty('client_order_id');
  expect(await taker.get('/portfolio/balance')).toMatchObject({
    balance: 499_992,
    balance_dollars: '4999.9250',
  });
});

test('a scalar settlement reports gross counts and pays the net, rounded down to a cent', async () => {
  const { control, place, get } = await venue();
  await place({ price: '0.50', count: '12.60' });
  await place({ side: 'ask', price: '0.40', count: '2' });
  await place();
  const before = decimal(control.records().cash);
  control.settle(snow, '0.597');
  expect((await get('/portfolio/settlements')).settlements).toMatchObject([
    {
      market_result: 'scalar',
      yes_count_fp: '12.60',
      no_count_fp: '2.00',
      revenue: 632,
      fee_cost: '0.254100',
    },
  ]);
  expect(decimal(control.records().cash) - before).toBe(decimal('6.32'));
  expect((await get(`/markets/${SNOW}`)).market).toMatchObject({
    status: 'finalized',
    settlement_value_dollars: '0.5970',
  });
  expect((await get('/portfolio/positions')).market_positions).toEqual([]);
  expect((await get('/portfolio/orders?status=resting')).orders).toEqual([]);
  expect(() => control.settle(snow, '1')).toThrow('final');
});

test('shards and subaccounts keep their own cash', async () => {
  const { control, place, get, call } = await venue();
  const shardMove = {
    source: 'event_contract',
    destination: 'event_contract',
    destination_exchange_shard: 3,
    client_transfer_id: 'a',
  };
  const move = async (amount, more = {}) =>
    verdict(
      await call('POST', '/portfolio/intra_exchange_instance_transfer', { ...shardMove, amount, ...more }),
    );
  expect([await move(10_000), await move(10_000)]).toEqual(['200', '200']);
  expect(await move(10 ** 9, { client_transfer_id: 'b' })).toBe('400 insufficient_balance');
  await call('POST', '/portfolio/subaccounts/transfer', {
    client_transfer_id: 'c',
    from_subaccount: 0,
    to_subaccount: 1,
    amount_cents: 1_000,
  });
  await place({ ticker: REGATTA, price: '0.50' });
  await place({ subaccount: 1, price: '0.50' });
  expect(await get('/portfolio/balance?subaccount=1')).toMatchObject({
    balance_dollars: '4.8250',
    balance_breakdown: [
      { exchange_index: 0, balance: '3993.8250' },
      { exchange_index: 3, balance: '995.9125' },
    ],
  });
  expect((await get('/portfolio/fills')).fills).toHaveLength(2);
  expect((await get('/portfolio/positions')).market_positions).toMatchObject([{ ticker: REGATTA }]);

  control.fund('-995', { shard: 3 });
  control.tradeByHand({ marketId: `kalshi:${REGATTA}`, outcome: 'no', side: 'buy', size: '50' });
  expect(control.records().positions).toMatchObject([{ outcome: 'no', size: '40' }]);
  control.misstatePosition(`kalshi:${REGATTA}`, 'yes', '7');
  expect((await get('/portfolio/positions')).market_positions).toMatchObject([{ position_fp: '7.00' }]);
});

test('after random trading, cash is what the fills and the payout add up to', async () => {
  const { control, book, refusal, get } = await venue();
  const random = new Random(7);
  for (let step = 0; step < 80; step++) {
    const bid = random.integer(30, 60);
    book(SNOW, [[`0.${bid}`, '7.31']], [[`0.${bid + 2}`, '5.17']]);
    const [side, price] = [random.chance(0.5) ? 'bid' : 'ask', `0.${random.integer(30, 60)}`];
    expect(await refusal({ side, price, count: `${random.integer(1, 12)}.25` })).toBe('201');
  }
  control.settle(snow, '1');
  const { fills, cash } = control.records();
  const gains = fills.map(
    ({ outcome, size, price, fee }) =>
      (outcome === 'yes' ? decimal(size) : 0n) - times(decimal(size), decimal(price), 'down') - decimal(fee),
  );
  expect(fills.length).toBeGreaterThan(40);
  expect(decimal(cash)).toBe(decimal('5000') + total(gains));
  const [position] = (await get('/portfolio/positions?settlement_status=settled')).market_positions;
  expect(decimal(position.realized_pnl_dollars) - decimal(position.fees_paid_dollars)).toBe(total(gains));
});

test('closed orders and fills move behind the cutoff, and resting orders stay', async () => {
  const { control, place, get } = await venue();
  await place({ price: '0.50' });
  await place();
  control.setCutoff(Date.now() + 1_000);
  expect((await get('/portfolio/orders')).orders).toMatchObject([{ status: 'resting' }]);
  expect((await get('/historical/orders')).orders).toMatchObject([{ status: 'executed' }]);
  expect([
    (await get('/portfolio/fills')).fills.length,
    (await get('/historical/fills')).fills.length,
  ]).toEqual([0, 1]);
});
