import { describe, expect, test } from 'vitest';
import { codesOf, expectSoundRecords, expectStatus, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import {
  bookOf,
  expectAgreement,
  openLiveDesk,
  readyToTrade,
  restingLive,
  startVenue,
} from '#testing/venues.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));
const creating = {
  kalshi: { method: 'POST', path: '/portfolio/events/orders' },
  polymarket: { method: 'POST', path: '/order' },
};

describe.each(['kalshi', 'polymarket'] as const)('a live desk at %s', (venue) => {
  test('buys and sells both outcomes, and its ledger equals the venue’s books though fills repeat', async () => {
    const at = await startVenue(venue, { faults: { repeatedFill: 1, reorderedFills: 0.5 } });
    const company = await openLiveDesk(vigil, at);
    await trade(company, order(at.market, 40));
    await trade(company, order(at.market, 40, { side: 'sell', price: '0.48' }));
    await trade(company, order(at.market, 30, { outcome: 'no', price: '0.52' }));
    await trade(company, order(at.market, 10, { outcome: 'no', side: 'sell', price: '0.50' }));

    expect(
      (await company.list('/fills')).map(
        ({ side, outcome, size, price }) => `${side} ${size} ${outcome} at ${price}`,
      ),
    ).toEqual(['sell 10 no at 0.50', 'buy 30 no at 0.52', 'sell 40 yes at 0.48', 'buy 40 yes at 0.50']);
    await expectAgreement(company, at);
    await expectSoundRecords(company);
  });

  test('an order whose reply is lost is found, and never sent again', async () => {
    const at = await startVenue(venue);
    const company = await openLiveDesk(vigil, at);
    at.control.failNext('lostReply', creating[venue]);
    at.control.setFaults({ stall: 1 });
    await trade(company, order(at.market, 20));
    expect(at.control.records().orders).toHaveLength(1);
    await expectAgreement(company, at);
  });

  test('a resting order outlives a restart, a fill meanwhile is booked, and a halt cancels the rest at the venue', async () => {
    const at = await startVenue(venue);
    const company = await openLiveDesk(vigil, at);
    const { orderId } = await company.post('/proposals', order(at.market, 100, restingLive()));
    await expectStatus(company, `/orders/${orderId}`, 'open');

    await vigil.restart(async () => at.control.setBook(at.market, bookOf('0.37', '0.39', '30')));
    await company.find(
      '/fills',
      ({ status, orderId: of, size }) => status === 'confirmed' && of === orderId && size === '30',
    );
    at.control.failNext('lostRequest', { method: 'DELETE' });
    await company.post('/desk/state', { state: 'halted' });
    expect((await expectStatus(company, `/orders/${orderId}`, 'cancelled')).filled).toBe('30');
    expect(at.control.records().orders).toMatchObject([{ status: 'cancelled' }]);
    await expectAgreement(company, at);
  });
});

test('an order that may never have arrived keeps its capital and blocks its market, until a person says it is absent', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  at.control.failNext('lostRequest', creating.polymarket);
  const { orderId, verdicts } = await company.post('/proposals', order(at.market, 100));
  await expectStatus(company, `/orders/${orderId}`, 'unknown');

  await vigil.restart();
  await readyToTrade(company, at);
  expect((await company.get('/portfolio')).exposure).toBe(verdicts[0].worstLoss);
  expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toEqual(['UNKNOWN_ORDER']);
  await company.find('/tickets', ({ title }) => title === 'An order cannot be found at its venue', 25_000);

  await company.post(`/orders/${orderId}/absent`, { reason: 'It is not in the order history.' });
  await expectStatus(company, `/orders/${orderId}`, 'rejected');
  expect([(await company.get('/portfolio')).exposure, at.control.records().orders]).toEqual(['0.00', []]);
}, 45_000);

test('a successor never sends an order that was stored as sending, and Kalshi’s records then prove it absent', async () => {
  const at = await startVenue('kalshi');
  const company = await openLiveDesk(vigil, at);
  at.control.failNext('lostRequest', creating.kalshi);
  const { orderId } = await company.post('/proposals', order(at.market, 100));
  await expectStatus(company, `/orders/${orderId}`, 'unknown');

  // As an engine that died straight after its commit, some minutes ago, leaves it.
  const aged = `update orders set status = 'sending', at = at - interval '5 minutes', send_by = send_by - interval '5 minutes' where id = '${orderId}'`;
  await vigil.restart(() => queryOnce(vigil.databaseUrl, aged));
  await expectStatus(company, `/orders/${orderId}`, 'rejected');
  expect(at.control.records().orders).toEqual([]);
});

test('a Polymarket fill is only reserved until it confirms, and one that fails leaves no trace in the ledger', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  at.control.failNext('failedTrade');
  const { orderId } = await company.post('/proposals', order(at.market, 100));

  expect(await expectStatus(company, `/orders/${orderId}`, 'cancelled')).toMatchObject({
    filled: '0',
    provisional: '0',
  });
  expect(await company.list('/fills')).toMatchObject([{ orderId, status: 'voided' }]);
  expect((await company.list('/audit')).map(({ action }) => action)).toContain('fills.expect');
  expect(await company.list('/ledger')).toHaveLength(1);
  await expectAgreement(company, at);
});

test('an immediate Polymarket buy spends its cash, and the extra shares of a better price are booked', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  expect((await trade(company, order(at.market, 100, { price: '0.55' }))).filled).toBe('110');
  await expectAgreement(company, at);
});

test('an engine that loses its database cancels its resting orders, and the next one records that', async () => {
  const at = await startVenue('kalshi');
  const company = await openLiveDesk(vigil, at);
  const { orderId } = await company.post('/proposals', order(at.market, 100, restingLive()));
  await expectStatus(company, `/orders/${orderId}`, 'open');

  await queryOnce(
    vigil.databaseUrl,
    `create function disk_full() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
     create trigger disk_full before update of clock on desks execute function disk_full()`,
  );
  await expect.poll(() => at.control.records().orders[0].status).toBe('cancelled');
  await queryOnce(vigil.databaseUrl, 'drop function disk_full cascade');
  await expectStatus(company, `/orders/${orderId}`, 'cancelled');
});

test('an order that was taken for absent and turns up is reserved again and cancelled', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  const { orderId } = await company.post('/proposals', order(at.market, 100, restingLive()));
  await expectStatus(company, `/orders/${orderId}`, 'open');

  await vigil.restart(() =>
    queryOnce(vigil.databaseUrl, `update orders set status = 'rejected' where id = '${orderId}'`),
  );
  expect((await expectStatus(company, `/orders/${orderId}`, 'cancelled')).statusReason).toContain(
    'turned up',
  );
  expect(at.control.records().orders).toMatchObject([{ status: 'cancelled' }]);
});

test('an open order that its venue has forgotten goes to a person', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  const { orderId } = await company.post('/proposals', order(at.market, 100, restingLive()));
  await expectStatus(company, `/orders/${orderId}`, 'open');

  at.control.setConditions({ finishedOrders: 'missing' });
  await vigil.restart(async () => at.control.settle(at.market, '1'));
  await company.find('/orders', ({ status, needsPerson }) => status === 'unknown' && needsPerson);
});

test('a fill that confirms after its market has settled, across a restart, is settled too', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  await trade(company, order(at.market, 100));
  at.control.setConditions({ confirmMs: 4_000 });
  await company.post('/proposals', order(at.market, 10));
  await company.find('/fills', ({ status }) => status === 'provisional');
  at.control.settle(at.market, '1');
  await company.find('/settlements');

  await vigil.restart();
  await expect
    .poll(async () => (await company.list('/settlements')).map(({ size }) => size))
    .toEqual(['10', '100']);
  expect(await company.get('/portfolio')).toMatchObject({
    positions: [],
    awaitingRedemption: [{ amount: '110.00' }],
  });
});

test('orders past the rate limit are denied and never queued, and a halt cancels an unknown order once it is found', async () => {
  const at = await startVenue('kalshi');
  const company = await openLiveDesk(vigil, at);
  const burst = await Promise.all(
    Array.from({ length: 40 }, () => company.post('/proposals', order(at.market, 1))),
  );
  const { accepted = [], denied = [] } = Object.groupBy(burst, ({ status }) => status);
  expect(new Set(denied.map(({ denials }) => denials[0].reason))).toContain('its rate limit is used up');
  await expect.poll(async () => (await company.get('/desk')).workingOrders).toBe(0);
  expect(at.control.records().orders.length).toBeLessThanOrEqual(accepted.length);

  // The order arrives, but neither its reply nor any read or socket message gets through.
  at.control.setFaults({ lostReply: 1, stall: 1 });
  let sent;
  await expect
    .poll(
      async () => (sent = await company.post('/proposals', order(at.market, 100, restingLive()))).status,
      { interval: 300 },
    )
    .toBe('accepted');
  await expectStatus(company, `/orders/${sent.orderId}`, 'unknown');
  expect(await company.post('/desk/state', { state: 'halted' })).toMatchObject({ workingOrders: 1 });
  at.control.setFaults({});
  await expectStatus(company, `/orders/${sent.orderId}`, 'cancelled');
  expect(at.control.records().orders.filter(({ status }) => status === 'open')).toEqual([]);
});

test('an outage of the venue is a hold that clears by itself, and a quiet book then trades', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  at.control.setFaults({ lostRequest: 1 });
  at.control.dropSockets();
  await expect.poll(async () => (await company.get('/desk/funnel')).blockers.join()).toContain('polymarket');
  expect((await company.post('/proposals', order(at.market, 10))).status).toBe('denied');

  at.control.setFaults({});
  await readyToTrade(company, at);
  await trade(company, order(at.market, 10));
  expect((await company.get('/desk')).state).toBe('active');
});
