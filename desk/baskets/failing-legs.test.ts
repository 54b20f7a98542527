import { expect, test } from 'vitest';
import { expectSoundRecords, expectStatus, order } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { confirmPair } from '#testing/pairs.ts';
import { queryOnce } from '#testing/postgres.ts';
import {
  bookOf,
  goLive,
  openPaperDesk,
  readyToTrade,
  restingLive,
  setKey,
  startVenue,
} from '#testing/venues.ts';
import { basket, holdingsOf, legsIn, ordersOf } from './basket.fixtures.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));
const VOIDED = ['buy 0 of 100 at polymarket', 'buy 100 of 100 at kalshi'];

/** YES is offered at 40¢ at Kalshi, and NO at 55¢ at Polymarket, which is the thinner. */
async function livePair() {
  const [kalshi, polymarket] = [await startVenue('kalshi'), await startVenue('polymarket')];
  kalshi.control.setBook(kalshi.market, bookOf('0.38', '0.40'));
  polymarket.control.setBook(polymarket.market, bookOf('0.45', '0.47', '500'));
  const paper = await openPaperDesk(vigil, kalshi);
  const second = { use: 'trade', endpoint: polymarket.url, simulated: true, watchlist: [polymarket.market] };
  await paper.patch('/venues/polymarket', second);
  for (const at of [kalshi, polymarket]) await setKey(paper, at);
  const company = await goLive(vigil, paper, kalshi);
  await paper.patch('/venues/polymarket', { use: 'off' });
  await readyToTrade(company, polymarket);
  await company.patch('/desk/limits', { approvalPerEvent: '0.1', approvalPerDesk: '0.5' });
  await confirmPair(company, kalshi.market, polymarket.market);
  const propose = () => company.post('/baskets', basket(legsIn(kalshi.market, polymarket.market), 100));
  return { company, kalshi, polymarket, propose };
}

/** A basket whose Polymarket fill has been hedged at Kalshi, and fails when `voidFill` is called. */
async function hedgedOnAFailingFill() {
  const { company, kalshi, polymarket, propose } = await livePair();
  polymarket.control.setConditions({ confirmMs: 600_000 });
  polymarket.control.failNext('failedTrade');
  const working = await propose();
  await expect.poll(() => ordersOf(company, working)).toEqual(VOIDED);
  return {
    ...{ company, kalshi, polymarket, working },
    voidFill: () => polymarket.control.setConditions({ confirmMs: 50 }),
    takeOfferAway: () => polymarket.control.setBook(polymarket.market, bookOf('0.35', '0.37')),
    ends: (status: string) => expectStatus(company, `/baskets/${working.id}`, status),
  };
}

test('a voided leg is bought again after a restart, though the desk may only reduce and is past its limits', async () => {
  const { company, working, voidFill, ends } = await hedgedOnAFailingFill();
  await company.patch('/desk/limits', { eventLoss: '0', deskLoss: '0', approvalPerEvent: '0' });
  await company.post('/desk/state', { state: 'reduce-only' });
  await vigil.restart(async () => voidFill());
  await ends('complete');
  expect(await ordersOf(company, working)).toEqual([...VOIDED, 'buy 100 of 100 at polymarket']);
  expect(await holdingsOf(company)).toEqual(['100 no', '100 yes']);
  await expectSoundRecords(company);
}, 60_000);

test('a leg that cannot be bought again stays reserved, and then the other is sold back within the bound', async () => {
  const { company, kalshi, voidFill, takeOfferAway, ends } = await hedgedOnAFailingFill();
  const inTheWay = await company.post(
    '/proposals',
    order(kalshi.market, 1, { ...restingLive(), price: '0.37' }),
  );
  takeOfferAway();
  voidFill();
  await company.find('/fills', ({ status }) => status === 'voided');
  expect(Number((await company.get('/portfolio')).exposure)).toBeGreaterThan(40 + 55);
  // The 2¢ spread, and both fees.
  expect(Number((await ends('unwound')).unwindLoss)).toBeCloseTo(2 + 1.68 + 1.65, 1);
  expect(await company.get('/portfolio')).toMatchObject({ exposure: '0.00', positions: [] });
  expect((await company.get(`/orders/${inTheWay.orderId}`)).statusReason).toContain('A basket');
  expect(kalshi.control.records().positions).toEqual([]);
}, 60_000);

test.each([
  ['past its bound', 'over its bound of $10.00'],
  ['on the kill switch', 'The desk is halted.'],
])(
  'a basket stops %s, sends nothing more, and names its unhedged leg',
  { timeout: 60_000 },
  async (when, cause) => {
    const { company, kalshi, working, voidFill, takeOfferAway, ends } = await hedgedOnAFailingFill();
    if (when === 'past its bound') {
      takeOfferAway();
      kalshi.control.setBook(kalshi.market, bookOf('0.30', '0.32'));
    } else {
      await company.post('/desk/state', { state: 'halted' });
      await ends('stopped');
      await company.post('/desk/state', { state: 'active' });
    }
    voidFill();
    const { body } = await company.find('/tickets', ({ title }) => title === 'A basket is unhedged');
    const { alert } = await ends('stopped');
    expect(alert).toMatch(
      new RegExp(`^Unhedged: 100 YES in .* at Kalshi \\(${kalshi.market}\\), which cost \\$41.68.$`),
    );
    expect(body).toContain(alert);
    expect(body).toContain(cause);
    expect(await ordersOf(company, working)).toEqual(VOIDED);
    expect(Number((await company.get('/portfolio')).exposure)).toBeCloseTo(41.68);
  },
);

/** Moves a basket's orders a minute back, as if their wait were over. */
const age = ({ id }) =>
  queryOnce(
    vigil.databaseUrl,
    `update orders set at = at - interval '1 minute', send_by = send_by - interval '1 minute' where basket_id = '${id}'`,
  );

test('closing everything does not sell one leg while the other is in doubt', async () => {
  const { company, working } = await hedgedOnAFailingFill();
  expect(
    await company.send('POST', '/desk/close-positions', { slippageMax: '0.02', reason: 'Enough.' }),
  ).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining('A basket is still working in kalshi:') } },
  });
  expect([await ordersOf(company, working), await holdingsOf(company)]).toEqual([VOIDED, ['100 yes']]);
}, 60_000);

test('an unknown hedge is not sent again: a person is told, and once it is found absent the basket completes', async () => {
  const { company, kalshi, polymarket, propose } = await livePair();
  kalshi.control.setBook(kalshi.market, bookOf('0.38', '0.40', '200'));
  await expect
    .poll(async () => (await company.get(`/markets/${kalshi.market}`)).depth.asks[0][1])
    .toBe('200');
  polymarket.control.failNext('lostRequest', { method: 'POST', path: '/order' });
  const working = await propose();
  const lost = await company.find('/orders', ({ status }) => status === 'unknown');
  await vigil.restart(() => age(working));

  const { body } = await company.find('/tickets', ({ title }) => title === 'A basket is unhedged');
  expect(body).toMatch(/is unknown.*Unhedged: 100 YES/s);
  expect(await ordersOf(company, working)).toHaveLength(2);
  await company.post(`/orders/${lost.id}/absent`, { reason: 'It is not in the order history.' });
  expect(await expectStatus(company, `/baskets/${working.id}`, 'complete')).toMatchObject({
    hedged: '100',
    alert: null,
  });
}, 60_000);

test('a fill that comes to light after its basket has ended is hedged all the same', async () => {
  const { company, polymarket, propose } = await livePair();
  polymarket.control.setFaults({ lostReply: 1, stall: 1 });
  const working = await propose();
  const lost = await company.find('/orders', ({ status }) => status === 'unknown');
  await age(working);
  await company.post('/desk/state', { state: 'reduce-only' });
  await company.post(`/orders/${lost.id}/absent`, { reason: 'A mistake.' });
  await expectStatus(company, `/baskets/${working.id}`, 'missed');

  await vigil.restart(async () => polymarket.control.setFaults({}));
  await expectStatus(company, `/baskets/${working.id}`, 'complete');
  expect(await holdingsOf(company)).toEqual(['100 no', '100 yes']);
}, 60_000);
