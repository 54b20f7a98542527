import { describe, expect, test } from 'vitest';
import { runningAgent } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import {
  codesOf,
  expectSoundRecords,
  expectStatus,
  openFund,
  order,
  steady,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';

const vigil = useInstance();
const A = 'kalshi:A';
const fundOn = (quotesAt = steady(A), desk = {}) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)], ...desk });

async function resume(company: Api, role: string) {
  const agent = await company.find('/agents', (each) => each.role === role);
  return company.post(`/agents/${agent.id}/resume`);
}

/** Posts a forecast, and gives the log of the Trader's run on it. */
async function tellTrader(company: Api, probability: number, changes = {}): Promise<string> {
  const { id } = await company.post('/forecasts', {
    market: A,
    strategy: 'trend',
    probability,
    reason: 'A test.',
    ...changes,
  });
  const run = await company.find(
    '/runs',
    ({ wakes, finishedAt }) => finishedAt && wakes.some(({ cause }) => cause === `forecast:${id}`),
  );
  expect(run.status).toBe('succeeded');
  return (await company.list(`/runs/${run.id}/log`)).map(({ text }) => text).join('\n');
}

/** Research raises a signal, Quant prices it, Trader proposes, a person approves the larger order, and it settles. */
async function expectTheStory(company: Api, resultSource: string): Promise<void> {
  // With the desk open, a waiting order keeps its price while it is approved.
  const stopWatching = await company.watch();
  const filled = async (proposal) =>
    proposal.orderId && (await company.get(`/orders/${proposal.orderId}`)).filled !== '0';
  const story = { accepted: undefined as any, approved: undefined as any };
  await expect
    .poll(
      async () => {
        for (const { id } of await company.list('/approvals?status=pending'))
          await company.send('POST', `/approvals/${id}/approve`);
        for (const proposal of await company.list('/proposals?status=accepted')) {
          if (await filled(proposal)) story[proposal.approvalId ? 'approved' : 'accepted'] ??= proposal;
        }
        return Boolean(story.accepted && story.approved);
      },
      { timeout: 150_000, interval: 100 },
    )
    .toBe(true);
  stopWatching();
  await company.find('/runs', ({ wakes }) => wakes.some(({ reason }) => reason === 'fill'));

  // Which order fills first depends on the machine's pace, and its market may be hours from its end.
  await company.post(`/agents/${(await company.find('/agents', ({ role }) => role === 'trader')).id}/pause`);
  await company.patch('/desk', { speed: 2_000 });
  await expect
    .poll(() => company.get(`/markets/${story.approved.market}`), { timeout: 120_000, interval: 100 })
    .toMatchObject({ status: 'settled', resultSource });
  await company.patch('/desk', { speed: 1 });

  const authorsBehind = async (proposal) => {
    const forecast = await company.get(`/forecasts/${proposal.forecastId}`);
    const signal = forecast.signalId && (await company.get(`/signals/${forecast.signalId}`));
    const steps = [signal, forecast, proposal].filter(Boolean);
    expect(steps.every(({ runId, goalId }) => runId && goalId)).toBe(true);
    return steps.map(({ author }) => author.name).join(', ');
  };
  expect(await Promise.all((await company.list('/proposals')).map(authorsBehind))).toContain(
    'Research, Quant, Trader',
  );
  expect(story.approved.verdicts.map(({ status }) => status)).toEqual(['awaiting_approval', 'accepted']);
  const { realised, positions } = await company.get('/portfolio');
  expect(realised).not.toBe('0.00');
  expect(positions.map(({ market }) => market)).not.toContain(story.approved.market);
  expect(await company.list('/runs?status=failed')).toEqual([]);
  await expectSoundRecords(company);
}

test('the fund trades the practice markets from news to settlement', { timeout: 300_000 }, async () => {
  const company = await openFund(vigil.api, { speed: 120 }, { paused: false });
  await expectTheStory(company, 'generated');
  const signal = await company.find('/signals', ({ kind }) => kind === 'news');
  expect((await company.get(`/news/${signal.newsId}`)).markets).toContain(signal.market);
});

describeNeeding(['shared'], 'on real Kalshi order books', () => {
  test('the fund trades from an unusual move to settlement', { timeout: 300_000 }, async () => {
    const recordings = [sharedPath('data/tapes/kalshi-ws')];
    await expectTheStory(await openFund(vigil.api, { recordings, speed: 60 }, { paused: false }), 'inferred');
  });
});

describe('the Trader', () => {
  test('sizes by fractional Kelly after fees, and does not stack the same idea', async () => {
    const company = await fundOn();
    await resume(company, 'trader');
    expect(await tellTrader(company, 0.51)).toContain('No offer leaves an edge');
    expect(await tellTrader(company, 0.55)).toContain('accepted');
    await company.find('/fills');
    // A fifth of (0.55 − 0.5175) ÷ (1 − 0.5175) of $10,000 is $134.71, which buys 250 at the limit of 0.52 and its fee.
    expect(await company.list('/orders')).toMatchObject([{ outcome: 'yes', price: '0.52', size: '250' }]);

    expect(await tellTrader(company, 0.55)).toContain('is staked, and the target is');
    expect(await company.list('/proposals')).toHaveLength(1);
  });

  test('withdraws a waiting order whose edge has gone, and leaves a person’s alone', async () => {
    const company = await fundOn(steady(A, 'kalshi:B'));
    await resume(company, 'trader');
    const byHand = await company.post('/proposals', order('kalshi:B', 900, { price: '0.30' }));
    expect(await tellTrader(company, 0.7)).toContain('awaiting approval');
    const [held] = await company.list(`/proposals?market=${A}`);

    await tellTrader(company, 0.49);
    expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual(['WITHDRAWN']);
    expect((await company.get(`/proposals/${byHand.id}`)).status).toBe('awaiting_approval');
  });

  test('does not ask again after a rejection, until a new signal comes or the forecast moves materially', async () => {
    const company = await fundOn();
    await resume(company, 'trader');
    await tellTrader(company, 0.7);
    const [held] = await company.list('/proposals');
    await company.post(`/approvals/${held.approvalId}/reject`, { reason: 'No.' });
    await expectStatus(company, `/proposals/${held.id}`, 'denied');

    expect(await tellTrader(company, 0.74)).toContain('A person rejected or cut the last order');
    const signal = await company.post('/signals', {
      market: A,
      key: 'tip',
      kind: 'news',
      direction: 'yes',
      strength: 1,
      summary: 'A tip.',
    });
    expect(await tellTrader(company, 0.7, { signalId: signal.id })).toContain('awaiting approval');

    const [again] = await company.list('/proposals');
    await company.post(`/approvals/${again.approvalId}/reject`, { reason: 'Still no.' });
    await expectStatus(company, `/proposals/${again.id}`, 'denied');
    expect(await tellTrader(company, 0.75)).toContain('awaiting approval');
  });

  test('sells what it opened once the edge has gone, even when the desk may only reduce, and leaves a person’s share', async () => {
    const company = await fundOn();
    await resume(company, 'trader');
    await tellTrader(company, 0.55);
    await company.find('/orders', ({ status }) => status === 'filled');
    await trade(company, order(A, 30));
    await company.post('/desk/state', { state: 'reduce-only' });

    // A sale at 0.48 brings 46.25¢ after its fee.
    expect(await tellTrader(company, 0.47)).toContain('No order');
    expect(await tellTrader(company, 0.46)).toContain('Sell 250 YES at no less than $0.48: accepted');
    await expect.poll(() => company.get('/portfolio')).toMatchObject({ positions: [{ size: '30' }] });
    expect(await tellTrader(company, 0.4)).toContain('No order');
  });

  test('does not top up an order that a person approved smaller, or sell what they bought after closing its position', async () => {
    const company = await fundOn();
    await resume(company, 'trader');
    await tellTrader(company, 0.7);
    const [held] = await company.list('/proposals');
    await company.post(`/approvals/${held.approvalId}/approve`, { terms: { size: '200' } });
    await company.find('/orders', ({ status }) => status === 'filled');
    expect(await tellTrader(company, 0.7)).toContain('rejected or cut');

    await trade(company, order(A, 200, { side: 'sell', price: '0.48' }));
    await trade(company, order(A, 100));
    expect(await tellTrader(company, 0.46)).toContain('No order');
  });

  test('sells on its round when the price has passed a forecast that still stands', async () => {
    const company = await fundOn((second) => [{ market: A, ...(second >= 300 && { bid: 0.6, ask: 0.62 }) }]);
    const trader = await resume(company, 'trader');
    await tellTrader(company, 0.55);
    await company.find('/orders', ({ status }) => status === 'filled');
    await company.patch('/desk', { speed: 150 });
    await company.find('/markets', ({ bid }) => bid === '0.60');
    await company.patch('/desk', { speed: 10 });

    await company.post(`/agents/${trader.id}/wake`);
    expect(await company.find('/fills', ({ side }) => side === 'sell')).toMatchObject({
      size: '250',
      price: '0.60',
    });
  });

  test('rests at the best bid when its strategy is so set, prices again when the forecast moves, and cancels when the edge goes', async () => {
    const company = await fundOn();
    await company.patch('/desk/strategies/trend', { execution: 'rest' });
    await resume(company, 'trader');
    await tellTrader(company, 0.505);
    const first = await company.find('/orders', ({ status }) => status === 'open');
    expect(first).toMatchObject({ type: 'post-only', outcome: 'yes', price: '0.48', size: '200' });
    await tellTrader(company, 0.51);
    expect(await company.list('/orders')).toHaveLength(1);

    await tellTrader(company, 0.53);
    const second = await company.find('/orders', ({ status, id }) => status === 'open' && id !== first.id);
    expect([(await company.get(`/orders/${first.id}`)).status, second.size]).toEqual(['cancelled', '400']);
    await tellTrader(company, 0.48);
    await expectStatus(company, `/orders/${second.id}`, 'cancelled');
  });
});

test('Risk opens one ticket when a limit is nearly used', async () => {
  const company = await fundOn(steady(A), { limits: { deskLoss: '0.02' } });
  await resume(company, 'risk');
  for (const size of [320, 10]) {
    await trade(company, order(A, size));
    const [fill] = await company.list('/fills');
    await company.find('/runs?status=succeeded', ({ wakes }) =>
      wakes.some(({ cause }) => cause === `fill:${fill.id}`),
    );
  }
  expect(await company.list('/tickets')).toMatchObject([
    {
      title: 'Exposure has reached 80% of its limit',
      body: 'Exposure is $165.60 of $200.00.',
      createdBy: { name: 'Risk' },
    },
  ]);
});

test("the CEO reports the ledger's figures against each target", async () => {
  const company = await fundOn();
  await trade(company, order(A, 100));
  await company.post(`/agents/${(await resume(company, 'ceo')).id}/wake`);

  const { figures, commentary } = await company.find('/reports');
  expect(figures).toMatchObject({
    equity: '9996.25',
    profit: '-3.75',
    change: '-3.75',
    fees: '1.75',
    spent: '0.00',
  });
  expect(
    figures.goals.map(({ target, progress }) => [target.measure, progress.current, progress.met]),
  ).toEqual([
    ['return', '-0.000375', false],
    ['markets-priced', '0', false],
    ['drawdown', '0.000375', true],
  ]);
  expect(commentary).toContain('1 of 3 targets met.');
});

test('each role may take only its own step, and Risk can only tighten', async () => {
  const company = await fundOn();
  const steps = { research: '/signals', quant: '/forecasts', trader: '/proposals', risk: '/desk/state' };
  for (const role of [...Object.keys(steps), 'ceo']) {
    const { api, finish } = await runningAgent(vigil, company, { role });
    for (const route of [...Object.values(steps), `/approvals/${crypto.randomUUID()}/approve`]) {
      // With the permission, an empty body gets as far as being checked.
      expect((await api.send('POST', route, {})).status, `${role} at ${route}`).toBe(
        steps[role] === route ? 400 : 403,
      );
    }
    if (role === 'risk') {
      await api.post('/desk/state', { state: 'halted' });
      expect((await api.send('POST', '/desk/state', { state: 'reduce-only' })).status).toBe(403);
    }
    await finish();
  }
  expect((await company.get('/desk')).state).toBe('halted');
});
