import { expect, test } from 'vitest';
import { runningAgent } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import {
  codesOf,
  expectSoundRecords,
  expectStatus,
  openFund,
  order,
  resting,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { confirmPair } from '#testing/pairs.ts';
import { queryOnce } from '#testing/postgres.ts';
import { basket, holdingsOf, legsIn, ordersOf } from './basket.fixtures.ts';

const vigil = useInstance();
const [K, P] = ['kalshi:K', 'polymarket:P'];
const legs = legsIn(K, P);

/** YES is offered at 40¢ at Kalshi, and NO at 53¢ at Polymarket, which is the thinner. */
async function pairedFund(desk = {}, thinner = 4_000): Promise<Api> {
  const quotes = () => [
    { market: K, bid: 0.38, ask: 0.4 },
    { market: P, bid: 0.47, ask: 0.49, size: thinner },
  ];
  const company = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotes)], ...desk });
  await confirmPair(company, K, P);
  return company;
}
const ended = (company: Api, { id }, status: string) => expectStatus(company, `/baskets/${id}`, status);
const exposureOf = async (company: Api) => (await company.get('/portfolio')).exposure;

test('with every agent paused, a basket buys its thinner leg first, hedges it, and can be walked back', async () => {
  const company = await pairedFund();
  const asked = basket(legs, 100);
  const first = await company.post('/baskets', asked);
  expect(await ended(company, first, 'complete')).toMatchObject({
    hedged: '100',
    legs: [{ cost: '41.68' }, { cost: '54.2455' }],
  });
  expect(await ordersOf(company, first)).toEqual([
    'buy 100 of 100 at polymarket',
    'buy 100 of 100 at kalshi',
  ]);
  // The venues could disagree, so both legs can lose, and nothing else is still reserved.
  expect(await exposureOf(company)).toBe('95.9255');
  const judged = (await company.list('/audit')).filter(({ action }) => action === 'gate.judge');
  expect(judged.map(({ cause }) => cause)).toEqual(Array(2).fill(`basket:${first.id}`));

  expect((await company.post('/baskets', asked)).id).toBe(first.id);
  for (const [changes, status, words] of [
    [{ clientId: asked.clientId, size: '99' }, 409, 'clientId'],
    [{ legs: [legs[0]] }, 400, 'legs: must be a list of 2 to 10'],
    [{ legs: [legs[0], legs[0]] }, 400, 'a market of its own'],
    [{ payout: '1.5' }, 400, 'payout'],
    [{ unwindLossMax: undefined }, 400, 'unwindLossMax'],
  ] as const) {
    const reply = await company.send('POST', '/baskets', basket(legs, 10, changes));
    expect(reply).toMatchObject({ status, body: { error: { message: expect.stringContaining(words) } } });
  }
  const unknown = await company.post(
    '/baskets',
    basket([legs[0], { ...legs[0], market: 'kalshi:NONE' }], 10),
  );
  expect(unknown.denials).toMatchObject([{ code: 'MARKET_UNKNOWN', market: 'kalshi:NONE' }]);
  await expectSoundRecords(company);
});

test('one approval covers all legs, which are reserved while it waits and across a restart, and may be cut', async () => {
  const company = await pairedFund();
  const waiting = await company.post('/baskets', basket(legs, 400));
  const { worstLoss } = waiting.verdicts[0];
  expect(await company.list('/approvals')).toMatchObject([
    { kind: 'basket', terms: { legs, size: '400', unwindLossMax: '40.00', worstLoss } },
  ]);
  expect((await company.get('/desk/funnel')).markets.map(({ stage }) => stage)).toEqual(
    Array(2).fill('awaiting_approval'),
  );
  await vigil.restart();
  const probe = await company.post('/proposals', order(K, 1_400, { price: '0.42' }));
  expect(probe.denials.map(({ code }) => code)).toContain('EVENT_LOSS');
  expect([await exposureOf(company), await company.list('/orders')]).toEqual([worstLoss, []]);

  const approve = (terms) => company.send('POST', `/approvals/${waiting.approvalId}/approve`, { terms });
  expect((await approve({ size: '401' })).status).toBe(400);
  expect((await approve({ price: '0.60' })).status).toBe(400);
  expect((await approve({ size: '300' })).status).toBe(200);
  expect(await ended(company, waiting, 'complete')).toMatchObject({ hedged: '300', unwindLossMax: '30.00' });
  expect(await holdingsOf(company)).toEqual(['300 no', '300 yes']);
});

test('a waiting basket is denied, and frees its legs, when it is refused, overtaken, or its pair changes', async () => {
  const company = await pairedFund();
  const endings = {
    APPROVAL_REJECTED: ({ approvalId }) => company.post(`/approvals/${approvalId}/reject`, { reason: 'No.' }),
    WITHDRAWN: ({ id }) => company.post(`/baskets/${id}/withdraw`, { reason: 'No.' }),
    DESK_HALTED: () => company.post('/desk/state', { state: 'halted' }),
    DESK_REDUCE_ONLY: () => company.post('/desk/state', { state: 'reduce-only' }),
    async BASKET_UNPAIRED({ approvalId }) {
      await queryOnce(
        vigil.databaseUrl,
        `update pairs set status = 'suspended' where company_id = '${company.companyId}'`,
      );
      await company.post(`/approvals/${approvalId}/approve`);
    },
  };
  for (const [code, end] of Object.entries(endings)) {
    await company.post('/desk/state', { state: 'active' });
    const waiting = await company.post('/baskets', basket(legs, 400));
    await end(waiting);
    expect(codesOf(await ended(company, waiting, 'denied'))).toEqual([code]);
    expect([await exposureOf(company), await company.list('/approvals?status=pending')]).toEqual([
      '0.00',
      [],
    ]);
  }
});

test("closing a market's position withdraws the basket that waits there", async () => {
  const company = await pairedFund();
  const waiting = await company.post('/baskets', basket(legs, 400));
  await company.post('/desk/close-positions', { market: K, slippageMax: '0.02', reason: 'Enough.' });
  expect(codesOf(await ended(company, waiting, 'denied'))).toEqual(['WITHDRAWN']);
});

test('the next leg is sized from what the first really got, and small baskets add up to the threshold', async () => {
  const company = await pairedFund({}, 60);
  const partial = await company.post('/baskets', basket(legs, 150, { unwindLossMax: '100' }));
  await ended(company, partial, 'complete');
  expect(await ordersOf(company, partial)).toEqual(['buy 60 of 60 at polymarket', 'buy 60 of 60 at kalshi']);
  const next = await company.post('/baskets', basket(legs, 150, { unwindLossMax: '100' }));
  expect(next.verdicts[0].approvalReasons).toMatchObject([
    { code: 'EVENT_NEW_RISK', recentRisk: '58.77242' },
  ]);
});

test('closing one leg alone needs a person, even after a restart, until the basket has been taken apart', async () => {
  const company = await pairedFund();
  await ended(company, await company.post('/baskets', basket(legs, 100)), 'complete');
  await vigil.restart();
  const agent = await runningAgent(vigil, company, { role: 'trader' });
  const sale = await agent.api.post('/proposals', order(K, 100, { side: 'sell', price: '0.38' }));
  expect(sale.verdicts).toMatchObject([
    { status: 'awaiting_approval', approvalReasons: [{ code: 'BASKET_LEG' }] },
  ]);
  await company.post(`/approvals/${sale.approvalId}/approve`);
  await expect.poll(() => holdingsOf(company)).toEqual(['100 no']);
  await trade(agent.api, order(P, 100, { outcome: 'no', side: 'sell', price: '0.51' }));
  await agent.finish();
});

test('the Trader sizes the ideas of a strategy with capital, within it, and leaves those in shadow', async () => {
  const company = await pairedFund({ strategies: [{ name: 'trend', capital: '150' }] });
  await company.post(`/agents/${(await company.find('/agents', ({ role }) => role === 'trader')).id}/resume`);
  const post = (strategy: string, version = '1') =>
    company.post('/basket-ideas', { market: K, strategy, version, legs, reason: 'The venues differ.' });
  const shadow = await post('newcomer');
  expect(shadow).toMatchObject({ shadow: true, cost: '0.959255' });
  expect((await company.send('POST', '/baskets', basket(legs, 10, { ideaId: shadow.id }))).status).toBe(409);

  const idea = await post('trend');
  const done = await company.find('/baskets', ({ status }) => status === 'complete');
  expect(done).toMatchObject({
    ideaId: idea.id,
    strategy: 'trend',
    author: { name: 'Trader' },
    hedged: '151',
  });

  const again = await post('trend');
  const run = await company.find(
    '/runs',
    ({ wakes, finishedAt }) => finishedAt && wakes.some(({ cause }) => cause === `basket-idea:${again.id}`),
  );
  expect(JSON.stringify(await company.list(`/runs/${run.id}/log`))).toContain('No basket.');
  expect(await company.list(`/baskets?market=${P}`)).toHaveLength(1);
});

test("with no Trader at work, a strategy that loses its capital loses its agents' waiting and resting entries", async () => {
  const company = await pairedFund();
  const agent = await runningAgent(vigil, company, { role: 'trader' });
  const rest = async (api: Api, price: string) => {
    const { id } = await company.post('/forecasts', {
      market: K,
      strategy: 'trend',
      probability: 0.8,
      reason: 'A test.',
    });
    const { orderId } = await api.post('/proposals', order(K, 10, { ...resting, price, forecastId: id }));
    return expectStatus(company, `/orders/${orderId}`, 'open');
  };
  const [ofPerson, ofAgent] = [await rest(company, '0.30'), await rest(agent.api, '0.31')];
  const idea = await company.post('/basket-ideas', { market: K, strategy: 'trend', legs, reason: 'A test.' });
  const waiting = await agent.api.post('/baskets', basket(legs, 400, { ideaId: idea.id }));
  await company.send('PUT', '/strategies/trend/capital', { capital: '0' });
  expect(codesOf(await ended(company, waiting, 'denied'))).toEqual(['STRATEGY_IN_SHADOW']);
  await expectStatus(company, `/orders/${ofAgent.id}`, 'cancelled');
  expect((await company.get(`/orders/${ofPerson.id}`)).status).toBe('open');
  expect(await company.list('/approvals?status=pending')).toEqual([]);
  await agent.finish();
});

test('pausing the second leg takes back a first order that has not filled', async () => {
  // An order on sampled quotes waits for the next sample, and the thinner leg gets none for ten minutes.
  const quotes = (second: number) => [
    { market: K, bid: 0.38, ask: 0.4 },
    ...(second % 600 === 0 ? [{ market: P, bid: 0.47, ask: 0.49, size: 4_000 }] : []),
  ];
  const company = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotes)], speed: 1 });
  await confirmPair(company, K, P);
  const working = await company.post('/baskets', basket(legs, 100));
  await company.post('/desk/pauses', { market: K, paused: true });
  expect((await ended(company, working, 'missed')).statusReason).toContain('paused');
  expect(await ordersOf(company, working)).toEqual(['buy 0 of 100 at polymarket']);
  expect(await exposureOf(company)).toBe('0.00');
});
