import { describe, expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { codesOf, expectSoundRecords, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { expectAgreement, openLiveDesk, readyToTrade, startVenue, venueOn } from '#testing/venues.ts';
import { differencesBetween, LastingDifferences } from './differences.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));

describe.each(['kalshi', 'polymarket'] as const)('at %s', (venue) => {
  test('a transfer and a trade made by hand are booked as external, and the transfer is no loss', async () => {
    const at = await startVenue(venue);
    const company = await openLiveDesk(vigil, at);
    at.control.transfer('-1000');
    at.control.dropSockets();
    await expectAgreement(company, at);
    expect(await company.get('/portfolio')).toMatchObject({
      capital: '4000.00',
      profit: '0.00',
      profitToday: '0.00',
      drawdown: '0.00',
    });

    const { marketId } = at.control.markets().findLast(({ status }) => status === 'open');
    at.control.tradeByHand({ marketId, outcome: 'no', side: 'buy', size: '10' });
    await expectAgreement(company, at);
    expect(await company.list('/fills')).toMatchObject([
      { orderId: null, market: marketId, outcome: 'no', status: 'confirmed' },
    ]);
    expect((await company.get('/desk')).state).toBe('active');
  }, 45_000);

  test('a difference that cannot be explained stops new risk and opens a ticket, until a person accepts it', async () => {
    const at = await startVenue(venue);
    const company = await openLiveDesk(vigil, at);
    await trade(company, order(at.market, 100));
    at.control.misstatePosition(at.market, 'yes', '60');
    at.control.dropSockets();

    const ticket = await company.find('/tickets', undefined, 25_000);
    expect(ticket.body).toContain(`YES in ${at.market}: the ledger has 100, and the venue 60.`);
    expect((await company.get('/desk')).state).toBe('reduce-only');
    await company.post('/desk/state', { state: 'active' });
    await readyToTrade(company, at);
    expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toEqual(['UNRECONCILED']);

    const { differences } = (await venueOn(company, venue)).account;
    const route = `/venues/${venue}/accept-figures`;
    expect(
      (await company.send('POST', route, { differences: [{ ...differences[0], theirs: '1000' }] })).status,
    ).toBe(409);
    await company.post(route, { differences });
    await expectAgreement(company, at);
    await trade(company, order(at.market, 10));
    expect(await company.list('/tickets')).toHaveLength(1);
    await expectSoundRecords(company);
  }, 45_000);
});

test('an order in doubt excuses only what it could move, and a person can say that the rest was a transfer', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  at.control.failNext('lostRequest', { method: 'POST', path: '/order' });
  await company.post('/proposals', order(at.market, 100));
  at.control.transfer('-4000.123456');
  at.control.dropSockets();

  await company.find('/tickets', ({ title }) => title === 'The ledger and Polymarket disagree', 25_000);
  const { differences } = (await venueOn(company, 'polymarket')).account;
  await company.post('/venues/polymarket/accept-figures', { differences, isTransfer: true });
  await expect
    .poll(() => company.get('/portfolio'))
    .toMatchObject({ capital: '999.876544', profit: '0.00', profitToday: '0.00' });
}, 45_000);

test('a scalar settlement at Kalshi is paid as cash', async () => {
  const at = await startVenue('kalshi');
  const company = await openLiveDesk(vigil, at);
  await trade(company, order(at.market, 100));
  at.control.settle(at.market, '0.65');
  expect(await company.find('/settlements')).toMatchObject({
    payout: '0.65',
    proceeds: '65.00',
    resultSource: 'official',
  });
  await expectAgreement(company, at);
});

test('Polymarket winnings await redemption across a restart, and become cash when they are redeemed', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  await trade(company, order(at.market, 100));
  const { cash } = await company.get('/portfolio');
  at.control.settle(at.market, '1');
  await company.find('/settlements');

  const owed = { cash, positions: [], awaitingRedemption: [{ market: at.market, amount: '100.00' }] };
  const before = await company.get('/portfolio');
  expect(before).toMatchObject(owed);
  await vigil.restart(async () => at.control.redeem());
  await expectAgreement(company, at);
  expect(await company.get('/portfolio')).toMatchObject({
    awaitingRedemption: [],
    equity: before.equity,
    capital: '5000.00',
  });
});

test('a difference counts only when the same amount outlasts the read lag', () => {
  const holding = (size: number, cash = 0) => ({
    cash,
    positions: [{ marketId: 'kalshi:A', outcome: 'yes' as const, size: size * ONE, cost: 0 }],
  });
  const lasting = new LastingDifferences();
  const siftAt = (atMs: number, ours: number, theirs: number) =>
    lasting.sift(differencesBetween(holding(ours), holding(theirs), 10_000), 3_000, atMs, atMs).length;

  expect([siftAt(0, 10, 0), siftAt(2_000, 10, 0), siftAt(4_000, 10, 10)]).toEqual([0, 0, 0]);
  expect([siftAt(5_000, 20, 10), siftAt(9_000, 50, 20), siftAt(13_000, 60, 30)]).toEqual([0, 0, 1]);
  expect([siftAt(14_000, 10, 9.995), siftAt(20_000, 10, 9.995)]).toEqual([0, 0]);
});
