import { describe, expect, test } from 'vitest';
import { codesOf, expectSoundRecords, expectStatus, openFund, order, resting } from '#testing/desk.ts';
import { steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';

const vigil = useInstance();
const [A, B] = ['kalshi:A', 'polymarket:B'];
const fundOn = (quotesAt = steady(A, B), desk = {}) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)], ...desk });

describe('a proposal', () => {
  test('within the limits fills at the offer, with the fee, and can be walked back through the audit trail', async () => {
    const company = await fundOn();
    const filled = await trade(company, order(A, 100, { price: '0.55' }));

    const [fill] = await company.list('/fills');
    expect(fill).toMatchObject({
      orderId: filled.id,
      market: A,
      outcome: 'yes',
      side: 'buy',
      price: '0.50',
      size: '100',
      fee: '1.75',
    });
    expect(await company.get('/portfolio')).toMatchObject({
      cash: '9948.25',
      equity: '9996.25',
      exposure: '51.75',
      positions: [{ market: A, outcome: 'yes', size: '100', cost: '50.00', mark: '0.48' }],
    });
    const trail = (await company.list('/audit'))
      .toReversed()
      .filter(({ subject }) => /^(proposal|order|fill):/.test(subject));
    expect(trail.map(({ action, actor, cause }) => [action, actor.name, cause])).toEqual([
      ['proposals.submit', 'Owner', null],
      ['gate.judge', 'Desk engine', `proposal:${filled.proposalId}`],
      ['orders.send', 'Desk engine', `proposal:${filled.proposalId}`],
      ['orders.update', 'Desk engine', `proposal:${filled.proposalId}`],
      ['fills.book', 'Desk engine', `order:${filled.id}`],
      ['orders.update', 'Desk engine', `proposal:${filled.proposalId}`],
    ]);
    await expectSoundRecords(company);
  });

  test('that breaks a rule is denied with every reason, and makes no order', async () => {
    const company = await fundOn();
    const cases = [
      [order('kalshi:NOWHERE', 1), ['MARKET_UNKNOWN']],
      [order(A, 1, { price: '0.5005' }), ['PRICE_OFF_TICK']],
      [order(B, 1, { side: 'sell' }), ['INSUFFICIENT_HOLDINGS']],
      [order(A, 1_000), ['ORDER_LOSS']],
      [order(A, 10_000), ['INSUFFICIENT_CASH', 'ORDER_LOSS', 'MARKET_LOSS', 'EVENT_LOSS', 'VENUE_LOSS']],
    ] as const;
    for (const [proposal, codes] of cases) {
      const verdict = await company.post('/proposals', proposal);
      expect([verdict.status, codesOf(verdict)]).toEqual(['denied', codes]);
    }
    expect((await company.post('/proposals', order(A, 1e9, { price: '0.999' }))).status).toBe('denied');
    expect(await company.list('/orders')).toEqual([]);
  });

  test('with a bad field is refused by name, and nothing is stored', async () => {
    const company = await fundOn();
    const cases = [
      ['price', { price: 0.5 }],
      ['price', { price: '1' }],
      ['price', { price: '0.1234567' }],
      ['size', { size: '-5' }],
      ['size', { size: '1e3' }],
      ['outcome', { outcome: 'maybe' }],
      ['reason', { reason: undefined }],
      ['expiresAt', { type: 'rest' }],
      ['expiresAt', { expiresAt: resting.expiresAt }],
      ['expiresAt', { ...resting, expiresAt: '9999-12-31T23:59:59-05:00' }],
      ['forecastId', { forecastId: crypto.randomUUID() }],
    ] as const;
    for (const [field, changes] of cases) {
      const { status, body } = await company.send('POST', '/proposals', order(A, 10, changes));
      expect([status, body.error.message.split(':')[0]]).toEqual([400, field]);
    }
    expect(await company.list('/proposals')).toEqual([]);
  });

  test('sent many times under one clientId is one proposal, and another body under it gets 409', async () => {
    const company = await fundOn();
    const proposal = order(A, 10);
    const replies = await Promise.all(Array.from({ length: 10 }, () => company.post('/proposals', proposal)));
    replies.push(await company.post('/proposals', { ...proposal, price: '0.5', size: '10.00' }));

    expect(new Set(replies.map(({ id }) => id)).size).toBe(1);
    expect(await company.list('/orders')).toHaveLength(1);
    expect((await company.send('POST', '/proposals', { ...proposal, size: '11' })).status).toBe(409);
  });

  test('is the only open one of its forecast', async () => {
    const company = await fundOn();
    const forecast = await company.post('/forecasts', {
      market: A,
      strategy: 'trend',
      probability: 0.7,
      reason: 'A test.',
    });
    expect(forecast.mid).toBe('0.49');
    expect((await company.post('/proposals', order(A, 5_000, { forecastId: forecast.id }))).status).toBe(
      'denied',
    );
    await trade(company, order(A, 10, { forecastId: forecast.id }));
    expect((await company.send('POST', '/proposals', order(A, 10, { forecastId: forecast.id }))).status).toBe(
      409,
    );
  });

  test('gets 503 while no engine holds the desk, and its verdict later under the same clientId', async () => {
    const company = await fundOn();
    const lease = (until) =>
      queryOnce(
        vigil.databaseUrl,
        `update desks set epoch = epoch + 1, lease_until = ${until} where company_id = '${company.companyId}'`,
      );
    await lease("now() + interval '1 hour'");
    const proposal = order(A, 10);
    expect((await company.send('POST', '/proposals', proposal)).status).toBe(503);
    // The engine that lost its lease has judged nothing.
    expect(await company.list('/proposals')).toMatchObject([{ status: 'queued' }]);

    await lease('now()');
    await trade(company, proposal);
    expect(await company.list('/orders')).toHaveLength(1);
  });

  test('in a company with no desk says so', async () => {
    const company = vigil.api.inCompany((await vigil.api.post('/companies', { name: 'No desk' })).id);
    const { status, body } = await company.send('POST', '/proposals', order(A, 1));
    expect([status, body.error.message]).toEqual([404, 'This company has no trading desk.']);
  });
});

describe('a hundred proposals at once', () => {
  test('in one market pass neither its limit nor the threshold for a person', async () => {
    const company = await fundOn();
    const verdicts = await Promise.all(
      Array.from({ length: 100 }, () => company.post('/proposals', order(A, 100))),
    );
    const byStatus = Object.groupBy(verdicts, ({ status }) => status);

    // Each risks $51.75: three fit under $200, and fourteen under $750.
    expect([byStatus.accepted?.length, byStatus.awaiting_approval?.length, byStatus.denied?.length]).toEqual([
      3, 11, 86,
    ]);
    await Promise.all(
      byStatus.awaiting_approval!.map(({ approvalId }) => company.post(`/approvals/${approvalId}/approve`)),
    );
    await expect
      .poll(() => company.get('/portfolio'))
      .toMatchObject({ exposure: '724.50', positions: [{ size: '1400' }] });
    await expectSoundRecords(company);
  });

  test('across many markets pass neither a venue limit nor the desk limit', async () => {
    const markets = Array.from(
      { length: 100 },
      (_, index) => `${index % 4 === 0 ? 'polymarket' : 'kalshi'}:M${index}`,
    );
    const company = await openFund(vigil.api, {
      recordings: [writeQuotes(vigil.dataDir, steady(...markets), 120)],
      speed: 1,
    });
    const verdicts = await Promise.all(
      markets.map((market) => company.post('/proposals', order(market, 300))),
    );

    const riskOf = (some) => some.reduce((sum, { verdicts: [first] }) => sum + Number(first.worstLoss), 0);
    const passed = verdicts.filter(({ status }) => status !== 'denied');
    expect(riskOf(verdicts.filter(({ status }) => status === 'accepted'))).toBeLessThanOrEqual(1_000);
    expect(riskOf(passed.filter(({ market }) => market.startsWith('kalshi')))).toBeLessThanOrEqual(4_000);
    expect(riskOf(passed)).toBeLessThanOrEqual(6_000);
    expect(riskOf(passed)).toBeGreaterThan(6_000 - 156);
  });
});

describe('an order that waits for a person', () => {
  test('reserves its risk, sends nothing, and once approved is judged again and fills', async () => {
    const company = await fundOn();
    const held = await company.post('/proposals', order(A, 900));
    expect(held).toMatchObject({
      status: 'awaiting_approval',
      verdicts: [{ approvalReasons: [{ code: 'EVENT_NEW_RISK' }] }],
    });
    expect(await company.list('/approvals')).toMatchObject([
      { id: held.approvalId, kind: 'order', status: 'pending', terms: { size: '900', price: '0.50' } },
    ]);
    expect(await company.list('/orders')).toEqual([]);
    expect((await company.get('/portfolio')).exposure).toBe(held.verdicts[0].worstLoss);

    // Counting its own reservation too, the second verdict would find the market's limit passed.
    await company.post(`/approvals/${held.approvalId}/approve`);
    const accepted = await expectStatus(company, `/proposals/${held.id}`, 'accepted');
    expect(accepted.verdicts.map(({ status }) => status)).toEqual(['awaiting_approval', 'accepted']);
    await expectStatus(company, `/orders/${accepted.orderId}`, 'filled');

    expect((await company.send('POST', `/approvals/${held.approvalId}/approve`)).status).toBe(409);
    expect(await company.list('/orders')).toHaveLength(1);
  });

  test('is denied after approval if the book has since lost its offers', async () => {
    const company = await fundOn((second) => [{ market: A, ask: second < 200 ? 0.5 : 1 }]);
    const held = await company.post('/proposals', order(A, 600));
    await company.patch('/desk', { speed: 100 });
    await company.find('/markets', ({ ask }) => ask === undefined);
    await company.post(`/approvals/${held.approvalId}/approve`);
    expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual([
      'BOOK_SIDE_EMPTY',
    ]);
  });

  const endings = {
    APPROVAL_REJECTED: [
      'rejected',
      (company, held) => company.post(`/approvals/${held.approvalId}/reject`, { reason: 'Too much.' }),
    ],
    WITHDRAWN: [
      'voided',
      (company, held) => company.post(`/proposals/${held.id}/withdraw`, { reason: 'Changed my mind.' }),
    ],
    DESK_HALTED: ['voided', (company) => company.post('/desk/state', { state: 'halted' })],
    DESK_REDUCE_ONLY: ['voided', (company) => company.post('/desk/state', { state: 'reduce-only' })],
    APPROVAL_EXPIRED: [
      'expired',
      (_, held) =>
        queryOnce(
          vigil.databaseUrl,
          `update approvals set expires_at = now() where id = '${held.approvalId}'`,
        ),
    ],
    MARKET_NOT_OPEN: ['voided', (company) => company.patch('/desk', { speed: 10_000 })],
  } as const;

  test.each(Object.keys(endings))('ends as %s, frees its risk and cannot be approved', async (code) => {
    const [approvalStatus, end] = endings[code];
    const company = await fundOn((second) =>
      second > 1_000 ? [{ market: B }] : [{ market: A, result: second === 1_000 ? 'yes' : '' }],
    );
    const held = await company.post('/proposals', order(A, 600));
    await end(company, held);

    expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual([code]);
    expect((await company.get(`/approvals/${held.approvalId}`)).status).toBe(approvalStatus);
    expect((await company.send('POST', `/approvals/${held.approvalId}/approve`)).status).toBe(409);
    expect((await company.get('/portfolio')).exposure).toBe('0.00');
    expect(await company.list('/orders')).toEqual([]);
  });

  test('slows the replay to real time only while someone has the desk open', async () => {
    const company = await fundOn();
    const feed = async () => (await company.get('/desk')).feed;
    const held = await company.post('/proposals', order(A, 600));
    expect(await feed()).toBe('running');

    const stopWatching = await company.watch();
    await expect.poll(feed).toBe('slowed');
    await company.post(`/approvals/${held.approvalId}/reject`, { reason: 'No.' });
    await expect.poll(feed).toBe('running');
    stopWatching();
  });
});
