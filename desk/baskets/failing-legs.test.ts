import { expect, test } from 'vitest';
import { expectSoundRecords, expectStatus } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { confirmPair } from '#testing/pairs.ts';
import { bookOf, goLive, openPaperDesk, readyToTrade, setKey, startVenue } from '#testing/venues.ts';
import { basket, holdingsOf, legsIn, ordersOf } from './basket.fixtures.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));
const VOIDED = ['buy 0 of 100 at polymarket', 'buy 100 of 100 at kalshi'];

/** A live basket whose Polymarket fill has been hedged at Kalshi, and fails when `voidFill` is called. */
async function hedgedOnAFailingFill() {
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

  polymarket.control.setConditions({ confirmMs: 600_000 });
  polymarket.control.failNext('failedTrade');
  const working = await company.post('/baskets', basket(legsIn(kalshi.market, polymarket.market), 100));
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
  takeOfferAway();
  voidFill();
  await company.find('/fills', ({ status }) => status === 'voided');
  expect(Number((await company.get('/portfolio')).exposure)).toBeGreaterThan(40 + 55);
  // The 2¢ spread, and both fees.
  expect(Number((await ends('unwound')).unwindLoss)).toBeCloseTo(2 + 1.68 + 1.65, 1);
  expect(await company.get('/portfolio')).toMatchObject({ exposure: '0.00', positions: [] });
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
