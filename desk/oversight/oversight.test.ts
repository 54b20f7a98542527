import { describe, expect, test } from 'vitest';
import { newPerson, query, refusal, runningAgent } from '#core/company.fixtures.ts';
import { runVigil } from '#testing/command.ts';
import {
  codesOf,
  expectSoundRecords,
  expectStatus,
  openFund,
  order,
  resting,
  steady,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';

const vigil = useInstance();
const [A, B] = ['kalshi:A', 'polymarket:B'];
const fundOn = (quotesAt = steady(A, B), desk = {}) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)], ...desk });
const forecastOf = (company, market: string, strategy = 'trend') =>
  company.post('/forecasts', { market, strategy, probability: 0.6, reason: 'A test.' });

test('vigil halt stops every desk, and waits for the cancels', async () => {
  const companies = [await fundOn(), await fundOn()];
  await vigil.api.post('/companies', { name: 'No desk' });
  for (const company of companies) await company.post('/proposals', order(A, 100, resting));

  const { code, stdout } = await runVigil(['halt', '--json'], {
    VIGIL_URL: vigil.instance.url,
    VIGIL_TOKEN: ADMIN_TOKEN,
  });
  expect([code, JSON.parse(stdout).desks.map(({ unconfirmed }) => unconfirmed)]).toEqual([0, [0, 0]]);
  for (const company of companies)
    expect(await company.get('/desk')).toMatchObject({ state: 'halted', workingOrders: 0 });
});

test('pausing a market or a strategy takes back its entries and no others, and only a person resumes it', async () => {
  const company = await fundOn();
  const byStrategy = await company.post(
    '/proposals',
    order(B, 100, { ...resting, forecastId: (await forecastOf(company, B)).id }),
  );
  const byHand = await company.post('/proposals', order(B, 50, resting));
  const held = await company.post('/proposals', order(A, 600));

  const risk = await runningAgent(vigil, company, { role: 'risk' });
  await risk.api.post('/desk/pauses', { strategy: 'trend', paused: true });
  await company.post('/desk/pauses', { market: A, paused: true });
  await expectStatus(company, `/orders/${byStrategy.orderId}`, 'cancelled');
  expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual(['MARKET_PAUSED']);
  expect((await company.get(`/orders/${byHand.orderId}`)).status).toBe('open');
  expect(
    codesOf(await company.post('/proposals', order(B, 1, { forecastId: (await forecastOf(company, B)).id }))),
  ).toEqual(['STRATEGY_PAUSED']);

  expect((await risk.api.send('POST', '/desk/pauses', { market: A, paused: false })).status).toBe(403);
  expect((await risk.api.send('PATCH', '/desk/limits', { closeMarginSeconds: 0 })).status).toBe(403);
  await risk.finish();
  await company.post('/desk/pauses', { market: A, paused: false });
  await trade(company, order(A, 1));
});

test('closing every position frees the reserved ones, sells within the bound, and names what cannot be sold', async () => {
  const C = 'kalshi:C';
  const company = await fundOn(() => [{ market: A }, { market: B }, { market: C, bid: 0 }]);
  for (const proposal of [order(A, 100), order(B, 100, { outcome: 'no', price: '0.52' }), order(C, 10)])
    await trade(company, proposal);
  await company.post('/proposals', order(A, 100, { ...resting, side: 'sell', price: '0.90' }));

  expect(
    (await company.send('POST', '/desk/close-positions', { slippageMax: '0.2', reason: 'Too far.' })).status,
  ).toBe(400);
  const { items } = await company.post('/desk/close-positions', {
    slippageMax: '0.03',
    reason: 'Winding down.',
  });
  expect(
    Object.fromEntries(items.map(({ market, floor, proposal }) => [market, [floor, proposal?.status]])),
  ).toEqual({
    [A]: ['0.45', 'accepted'],
    [B]: ['0.47', 'accepted'],
    [C]: [null, undefined],
  });
  await expect.poll(() => company.get('/portfolio')).toMatchObject({ positions: [{ market: C }] });
  expect((await company.get('/desk')).state).toBe('reduce-only');
  await expectSoundRecords(company);
});

test('closing every position closes both sides of a hedge, even past the approval threshold', async () => {
  const company = await fundOn();
  for (const proposal of [order(B, 180), order(B, 180, { outcome: 'no', price: '0.52' })])
    await trade(company, proposal);
  await company.post('/desk/close-positions', { slippageMax: '0', reason: 'Winding down.' });
  await expect.poll(async () => (await company.get('/portfolio')).positions).toEqual([]);
});

test('closing says where it stopped when the engine gives no verdict', async () => {
  const company = await fundOn();
  for (const outcome of ['yes', 'no']) await trade(company, order(B, 100, { outcome, price: '0.52' }));
  const { id } = await company.get('');
  const leaseFor = (span) =>
    query(
      vigil,
      `update desks set epoch = epoch + 1, lease_until = now() + '${span}' where company_id = '${id}'`,
    );
  const close = { market: B, slippageMax: '0', reason: 'Winding down.' };
  await leaseFor('1 hour');
  expect(await company.send('POST', '/desk/close-positions', close)).toMatchObject(
    refusal(503, /stopped at polymarket:.* not tried: 1\./),
  );
  await leaseFor('0 seconds');
  await company.post('/desk/close-positions', close);
  await expect.poll(async () => (await company.get('/portfolio')).positions).toEqual([]);
});

describe('an order approval', () => {
  test('can be given smaller and at another price, and exactly that is sent', async () => {
    const company = await fundOn();
    const held = await company.post('/proposals', order(A, 600));
    const route = `/approvals/${held.approvalId}/approve`;
    for (const terms of [{ size: '601' }, { size: '0.001' }, { price: '0.5005' }, { side: 'sell' }]) {
      const { status, body } = await company.send('POST', route, { terms });
      expect([status, body.error.message.split(':')[0]]).toEqual([400, `terms.${Object.keys(terms)[0]}`]);
    }
    expect((await company.post(route, { terms: { size: '200', price: '0.52' } })).terms).toMatchObject({
      size: '200',
      price: '0.52',
      worstLoss: '107.4944',
    });
    const { orderId } = await expectStatus(company, `/proposals/${held.id}`, 'accepted');
    expect(await expectStatus(company, `/orders/${orderId}`, 'filled')).toMatchObject({
      size: '200',
      price: '0.52',
    });
  });

  test('at a dearer price is still held to the limits', async () => {
    const company = await fundOn();
    const held = await company.post('/proposals', order(A, 900));
    await company.post(`/approvals/${held.approvalId}/approve`, { terms: { price: '0.60' } });
    expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual(['ORDER_LOSS']);
  });

  test('decided by two people at once gives one decision, and at most one order', async () => {
    const company = await fundOn();
    const other = (await newPerson(vigil, company, 'trader')).api;
    const held = await company.post('/proposals', order(A, 600));
    const route = `/approvals/${held.approvalId}`;
    const replies = await Promise.all([
      company.send('POST', `${route}/approve`, { terms: { size: '100' } }),
      other.send('POST', `${route}/approve`, { terms: { size: '300' } }),
    ]);
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409]);
    expect((await company.find('/fills')).size).toBe(
      replies.find(({ status }) => status === 200)!.body.terms.size,
    );
    expect(await company.list('/orders')).toHaveLength(1);
  });

  test('is refused to an agent that already has its share waiting', async () => {
    const company = await fundOn(steady(A, B), { limits: { approvalPerEvent: '0', pendingPerAgent: 2 } });
    const trader = await runningAgent(vigil, company, { role: 'trader' });
    for (const size of [1, 2]) await trader.api.post('/proposals', order(A, size));
    expect(codesOf(await trader.api.post('/proposals', order(A, 3)))).toEqual(['TOO_MANY_PENDING']);
    expect((await company.post('/proposals', order(A, 3))).status).toBe('awaiting_approval');
    await trader.finish();
  });
});

test('the funnel counts how far each market got, gives its latest reason, and names what holds the desk back', async () => {
  const markets = ['quiet', 'fair', 'filled', 'denied'].map((name) => `kalshi:${name}`);
  const company = await fundOn(steady(...markets));
  await company.post(`/agents/${(await company.find('/agents', ({ role }) => role === 'trader')).id}/resume`);
  await company.post('/forecasts', {
    market: 'kalshi:fair',
    strategy: 'trend',
    probability: 0.5,
    reason: 'A test.',
  });
  await company.post('/forecasts', {
    market: 'kalshi:filled',
    strategy: 'trend',
    probability: 0.55,
    reason: 'A test.',
  });
  await company.post('/proposals', order('kalshi:denied', 1, { price: '0.90' }));

  await expect
    .poll(async () => (await company.get('/desk/funnel')).counts)
    .toEqual({ watched: 4, priced: 2, withEdge: 1, sized: 2, denied: 1, filled: 1 });
  const funnel = await company.get('/desk/funnel');
  expect(funnel.blockers).toEqual(['No research agent is active.', 'No quant agent is active.']);
  expect(funnel.markets.map(({ stage, reason }) => [stage, reason])).toEqual([
    ['filled', 'The last order filled.'],
    ['denied', 'A price of 0.90 is more than 0.15 through the best quote, 0.50.'],
    ['priced', 'No offer leaves an edge of 1¢ after fees.'],
    ['watched', 'No strategy with capital has an opinion on it.'],
  ]);
});

test('the risk report gives the worst outcome, locked capital and alerts, and a strategy’s exposure survives a restart', async () => {
  const company = await fundOn(
    () => [{ market: A, event: 'final' }, { market: 'kalshi:B', event: 'final' }, { market: B }],
    {
      bankroll: '1000',
      limits: {
        orderLoss: '0.45',
        marketLoss: '0.45',
        eventLoss: '0.25',
        approvalPerEvent: '1',
        approvalPerDesk: '1',
      },
    },
  );
  await trade(company, order(A, 300, { forecastId: (await forecastOf(company, A)).id }));
  await trade(company, order('kalshi:B', 100));
  await trade(company, order(B, 40));
  await vigil.restart();
  await company.post('/proposals', order(B, 1e6));

  await expect
    .poll(() => company.get('/risk'))
    .toMatchObject({
      exposure: '227.50',
      worstOutcome: { loss: '207.00' },
      concentration: expect.closeTo(0.91, 2),
      locked: [{ until: 'no close time', cost: '227.50' }],
      limits: expect.arrayContaining([
        {
          limit: 'strategyLoss',
          strategy: 'trend',
          label: 'Exposure of the strategy trend',
          used: '155.25',
          max: '600.00',
        },
      ]),
      alerts: [{ title: expect.stringMatching(/the event .* 80%/) }, { title: 'Cash is low at Kalshi' }],
    });
});

test('the risk report alerts near the order rate, and near an agent’s cap on requests', async () => {
  const company = await fundOn(steady(A, B), {
    speed: 1,
    limits: { ordersPerMinute: 5, pendingPerAgent: 1 },
  });
  const details = async () => (await company.get('/risk')).alerts.map(({ detail }) => detail);
  for (const size of [1, 2, 3]) await company.post('/proposals', order(A, size));
  expect(await details()).toEqual([]);

  const trader = await runningAgent(vigil, company, { role: 'trader', name: 'Eager' });
  await trader.api.post('/proposals', order(B, 600));
  await company.post('/proposals', order(A, 4));
  expect(await details()).toEqual([
    'The order rate is 4 of 5.',
    'The number of requests from Eager is 1 of 1.',
  ]);
  await trader.finish();
});
