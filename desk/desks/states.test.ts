import { expect, test } from 'vitest';
import {
  codesOf,
  expectStatus,
  openFund,
  order,
  resting,
  steady,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import fund from '../../templates/prediction-market-fund.json' with { type: 'json' };

const vigil = useInstance();
const [A, B] = ['kalshi:A', 'polymarket:B'];
const fundOn = (quotesAt = steady(A, B), desk = {}) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)], ...desk });

test('a halt cancels working orders, denies everything and survives a restart, until a person resumes', async () => {
  const company = await fundOn();
  const { orderId } = await company.post('/proposals', order(A, 100, resting));
  await expectStatus(company, `/orders/${orderId}`, 'open');

  await company.post('/desk/state', { state: 'halted', reason: 'Something looks wrong.' });
  expect(await expectStatus(company, `/orders/${orderId}`, 'cancelled')).toMatchObject({
    statusReason: 'The desk was halted.',
  });
  await vigil.restart();
  expect(await company.get('/desk')).toMatchObject({
    state: 'halted',
    stateReason: 'Owner: Something looks wrong.',
  });
  expect(codesOf(await company.post('/proposals', order(A, 1)))).toEqual(['DESK_HALTED']);

  await company.post('/desk/state', { state: 'active' });
  await trade(company, order(A, 1));
});

test('a desk that may only reduce cancels its entries, keeps its exits, sells and does not buy', async () => {
  const company = await fundOn();
  await trade(company, order(B, 100));
  const entry = await company.post('/proposals', order(A, 100, resting));
  const exit = await company.post('/proposals', order(B, 40, { ...resting, side: 'sell', price: '0.90' }));
  await company.post('/desk/state', { state: 'reduce-only' });
  await expectStatus(company, `/orders/${entry.orderId}`, 'cancelled');
  expect((await company.get(`/orders/${exit.orderId}`)).status).toBe('open');

  expect(codesOf(await company.post('/proposals', order(B, 1)))).toEqual(['DESK_REDUCE_ONLY']);
  await trade(company, order(B, 60, { side: 'sell', price: '0.48' }));
  expect((await company.get('/portfolio')).positions).toMatchObject([{ size: '40' }]);
});

test("a day's loss past the limit leaves the desk reducing only, and resuming does not trip it again", async () => {
  const crash = (second) => [{ market: A, ...(second >= 100 && { bid: 0.1, ask: 0.12 }) }, { market: B }];
  const company = await fundOn(crash, { limits: { dailyLoss: '0.01' } });
  await trade(company, order(A, 300));
  await company.patch('/desk', { speed: 100 });

  await expect
    .poll(() => company.get('/desk'))
    .toMatchObject({ state: 'reduce-only', stateReason: expect.stringContaining('$125.25') });
  await company.patch('/desk', { speed: 10 });
  await company.post('/desk/state', { state: 'active' });
  await trade(company, order(B, 10));
  expect((await company.get('/desk')).state).toBe('active');
  // The drawdown was not what stopped it, so that count goes on.
  expect(Number((await company.get('/portfolio')).drawdown)).toBeGreaterThan(125);
});

test('a dip past the loss limit is seen however fast the replay runs', async () => {
  const dip = (second) => [{ market: A, ...(second === 1_000 && { bid: 0.1, ask: 0.12 }) }];
  const company = await fundOn(dip, { limits: { dailyLoss: '0.01' } });
  await trade(company, order(A, 300));
  await company.patch('/desk', { speed: 1_000_000 });
  await expect.poll(() => company.get('/desk')).toMatchObject({ feed: 'ended', state: 'reduce-only' });
});

test('limits are shares of the bankroll, so a $200 desk works too', async () => {
  const company = await fundOn(steady(A), { bankroll: '200' });
  await trade(company, order(A, 7));
  expect((await company.post('/proposals', order(A, 10))).status).toBe('awaiting_approval');
  expect(codesOf(await company.post('/proposals', order(A, 20)))).toContain('ORDER_LOSS');
});

test.each([
  [{ bankroll: '0' }, 'desk.bankroll'],
  [{ limits: { orderLoss: '5' } }, 'desk.limits.orderLoss'],
  [{ limits: { orderLos: '0.05' } }, 'desk.limits.orderLos'],
  [{ strategies: [{ name: 'tea-leaves' }] }, 'desk.strategies[0].name'],
  [{ mode: 'live' }, 'desk.mode'],
  [{ recordings: ['/nonexistent/quotes.csv'] }, '/nonexistent/quotes.csv'],
])('a desk section with %j is refused, and leaves no company', async (changes, named) => {
  const template = { ...fund, name: 'Refused', desk: { ...fund.desk, ...changes } };
  const { status, body } = await vigil.api.send('POST', '/imports', { template });
  expect([Math.floor(status / 100), body.error.message]).toEqual([4, expect.stringContaining(named)]);
  expect((await vigil.api.list('/companies')).map(({ name }) => name)).not.toContain('Refused');
});
