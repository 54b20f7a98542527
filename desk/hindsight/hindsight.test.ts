import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { query, refusal } from '#core/company.fixtures.ts';
import { expectStatus, openFund, order, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { executionsOn } from './hypothetical.ts';

const vigil = useInstance();
const results = {
  'kalshi:WON': 'yes',
  'kalshi:LOST': 'no',
  'kalshi:MISSED': 'yes',
  'kalshi:DODGED': 'no',
  'kalshi:OPEN': '',
};
const [WON, LOST, MISSED, DODGED, OPEN] = Object.keys(results) as string[];

async function openDesk() {
  const quotesAt = (second: number) =>
    Object.entries(results).flatMap(([market, result]) => {
      if (second < 600 || !result) return { market };
      return second === 600 ? { market, result } : [];
    });
  const fund = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, quotesAt)],
    strategies: [],
  });
  await expect.poll(async () => (await fund.list('/markets')).length).toBe(5);
  const settle = async () => {
    await fund.patch('/desk', { speed: 1_000 });
    await expectStatus(fund, `/markets/${DODGED}`, 'settled');
  };
  return { fund, settle };
}

test('refused orders are followed to settlement, once each, beside what approved ones made', async () => {
  const { fund, settle } = await openDesk();
  const hold = (market: string, size = 500) => fund.post('/proposals', order(market, size));
  const reject = async (market: string, size?: number) => {
    const { id, approvalId } = await hold(market, size);
    await fund.post(`/approvals/${approvalId}/reject`, { reason: 'Too big.' });
    await expectStatus(fund, `/proposals/${id}`, 'denied');
  };
  await fund.post(`/approvals/${(await hold(WON)).approvalId}/approve`, { terms: { size: '400' } });
  await fund.find('/fills');
  for (const market of [DODGED, DODGED, OPEN]) await reject(market, 800);
  const { approvalId } = await hold(MISSED);
  await query(vigil, `update approvals set expires_at = now() where id = '${approvalId}'`);
  await expectStatus(fund, `/approvals/${approvalId}`, 'expired');
  await settle();

  const { total, groups, refusals } = await fund.get('/desk/approval-worth');
  // At 50¢ a contract costs a fee of 1.75¢.
  const approved = { count: 1, settled: 1, profit: '193.00' };
  const rejected = { count: 2, settled: 1, hypotheticalProfit: '-414.00' };
  const expired = { count: 1, settled: 1, hypotheticalProfit: '241.25' };
  expect(total).toEqual({ approved, rejected, expired, repeats: 1 });
  expect(groups).toMatchObject([
    { strategy: null, size: 'medium', tally: { approved, expired } },
    { strategy: null, size: 'large', tally: { rejected } },
  ]);
  expect(refusals.map(({ hypotheticalProfit }) => hypotheticalProfit)).toEqual(['241.25', null, '-414.00']);
  expect((await fund.get('/portfolio')).profit).toBe(approved.profit);
});

test('a hypothetical order takes only what the book offered within its limit', () => {
  const depth = {
    bids: [
      [480_000, 5e6],
      [470_000, 5e6],
      [400_000, 5e6],
    ],
    asks: [],
  } as const;
  const terms = { outcome: 'no', side: 'buy', price: 530_000, size: 12e6, type: 'ioc' } as const;
  const taken = (changes: object) =>
    executionsOn(depth, { ...terms, ...changes }).map(({ price, size }) => [price, size]);
  expect(taken({})).toEqual([
    [520_000, 5e6],
    [530_000, 5e6],
  ]);
  expect(taken({ type: 'fok' })).toEqual([]);
  expect(taken({ type: 'rest' }).at(-1)).toEqual([530_000, 2e6]);
  expect(taken({ outcome: 'yes', side: 'sell', price: 480_000 })).toEqual([[480_000, 5e6]]);
});

test('a loss is replayed from its fill with what was known then, and is booked to the strategy that opened it', async () => {
  const { fund, settle } = await openDesk();
  const signal = await fund.post('/signals', {
    market: LOST,
    key: 'a',
    kind: 'price',
    direction: 'yes',
    strength: 1,
    summary: 'It rose.',
  });
  const opinion = {
    market: LOST,
    strategy: 'hunch',
    probability: 0.7,
    reason: 'A hunch.',
    signalId: signal.id,
  };
  await fund.post('/forecasts', opinion);
  await fund.put('/strategies/hunch/capital', { capital: '1000' });
  const forecast = await fund.post('/forecasts', opinion);
  const { approvalId, id } = await fund.post('/proposals', order(LOST, 500, { forecastId: forecast.id }));
  await fund.patch('/desk/limits', { orderLoss: '0.04' });
  await fund.post(`/approvals/${approvalId}/approve`);
  const fill = await fund.find('/fills');
  await trade(fund, order(LOST, 100, { side: 'sell', price: '0.48' }));
  await trade(fund, order(WON, 100));
  await settle();

  const replay = await fund.get(`/fills/${fill.id}/replay`);
  expect(replay).toMatchObject({
    signal: { id: signal.id, mid: '0.49' },
    forecast: { id: forecast.id },
    proposal: {
      verdicts: [{ limitsVersion: 1, depth: { asks: [['0.50', '100000']] } }, { limitsVersion: 2 }],
    },
    approval: { decidedBy: { name: 'Owner' } },
    fills: [fill],
    settlements: [{ profit: '-207.00' }],
    limits: [{ limits: { orderLoss: '0.05' } }, { limits: { orderLoss: '0.04' } }],
  });
  expect(await fund.get(`/proposals/${id}/replay`)).toEqual(replay);
  expect(await (await openFund(vigil.api, {})).send('GET', `/fills/${fill.id}/replay`)).toEqual(refusal(404));

  const { rows } = await fund.get('/portfolio/profit');
  expect(rows).toEqual([
    { month: '2026-05', strategy: null, realised: '50.00', fees: '1.75', profit: '48.25' },
    { month: '2026-05', strategy: 'hunch', realised: '-202.00', fees: '10.4972', profit: '-212.4972' },
  ]);
  expect((await fund.get('/portfolio')).profit).toBe('-164.2472');

  const hours = await fund.list(`/markets/${LOST}/candles?span=hour`);
  expect(hours).toMatchObject([{ start: '2026-05-04T10:00:00.000Z', close: '0.49' }]);
  expect((await fund.list('/markets?search=O%20kalshi:l')).map((market) => market.id)).toEqual([LOST]);
  expect(await fund.list('/markets?search=%25')).toEqual([]);
});

test('a CSV export has every row, numbers that are numbers, and text that is text', async () => {
  const { fund, settle } = await openDesk();
  await trade(fund, order(LOST, 100));
  await settle();
  const title = '=HYPERLINK("a");-1,\n@b';
  const own = `company_id = '${fund.companyId}'`;
  await query(
    vigil,
    `update markets set terms = terms || $$${JSON.stringify({ title })}$$ where ${own} and id = '${LOST}'`,
  );
  const read = (sheet: string, token = fund.token) =>
    fetch(`${fund.url}${fund.prefix}/csv/${sheet}`, { headers: { authorization: `Bearer ${token}` } });
  const rowsOf = async (sheet: string) => parse(await (await read(sheet)).text(), { columns: true });

  expect(await rowsOf('settlements')).toMatchObject([{ marketTitle: `'${title}`, profit: '-51.75' }]);
  expect(await rowsOf('orders')).toMatchObject([{ status: 'filled', strategy: '' }]);
  expect(await rowsOf('profit')).toMatchObject([{ profit: '-51.75' }]);
  expect(await rowsOf('positions')).toEqual([]);
  await query(
    vigil,
    `insert into fills select gen_random_uuid(), company_id, null, key || n, 'voided', market, outcome, side, price, size, fee, liquidity, at
     from fills, generate_series(1, 1200) n where ${own}`,
  );
  expect(await rowsOf('fills')).toHaveLength(1_201);
  expect([(await read('secrets')).status, (await read('fills', 'wrong')).status]).toEqual([404, 401]);
});
