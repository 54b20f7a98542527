import { expect, test } from 'vitest';
import { codesOf, expectSoundRecords, openFund, order, steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';

const vigil = useInstance();
const [A, B] = ['kalshi:A', 'polymarket:B'];
const fundOn = (quotesAt = steady(A, B)) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)] });
const sql = (statement: string) => queryOnce(vigil.databaseUrl, statement);

test('markets settle at their payout, anywhere from 0 to 1, and profit moves by exactly that', async () => {
  const company = await fundOn((second) => [
    { market: A, result: second === 1_199 ? 'yes' : '' },
    { market: B, result: second === 1_199 ? '0.25' : '' },
  ]);
  await trade(company, order(A, 100));
  await trade(company, order(B, 100, { outcome: 'no', price: '0.52' }));
  await company.patch('/desk', { speed: 10_000 });
  await expect.poll(async () => (await company.get('/desk')).feed).toBe('ended');

  expect(await company.list('/settlements')).toMatchObject([
    {
      market: B,
      outcome: 'no',
      payout: '0.25',
      cost: '52.00',
      fees: '1.248',
      proceeds: '75.00',
      profit: '21.752',
    },
    {
      market: A,
      outcome: 'yes',
      payout: '1.00',
      cost: '50.00',
      fees: '1.75',
      proceeds: '100.00',
      profit: '48.25',
    },
  ]);
  expect(await company.get('/portfolio')).toMatchObject({
    cash: '10070.002',
    equity: '10070.002',
    exposure: '0.00',
    profit: '70.002',
    realised: '73.00',
    fees: '2.998',
    positions: [],
  });
  const { points } = await company.get('/portfolio/equity');
  expect([points[0].equity, points.at(-1).equity]).toEqual(['10000.00', '10070.002']);
  expect(await company.get(`/markets/${B}`)).toMatchObject({
    status: 'settled',
    payout: '0.25',
    resultSource: 'recorded',
  });
  expect(codesOf(await company.post('/proposals', order(A, 1)))).toEqual(
    expect.arrayContaining(['FEED_DEAD', 'MARKET_NOT_OPEN']),
  );
  await expectSoundRecords(company);
});

test('Kalshi nets YES against NO, and Polymarket holds both', async () => {
  const company = await fundOn();
  for (const market of [A, B]) {
    await trade(company, order(market, 100));
    await trade(company, order(market, 100, { outcome: 'no', price: '0.52' }));
  }
  const { positions, venues } = await company.get('/portfolio');
  expect(positions.map(({ market, outcome }) => [market, outcome])).toEqual([
    [B, 'yes'],
    [B, 'no'],
  ]);
  expect(venues).toMatchObject([
    { venue: 'kalshi', cash: '4994.5028' },
    { venue: 'polymarket', cash: '4895.502' },
  ]);
  await expectSoundRecords(company);
});

test('the database refuses an unbalanced entry, an edited posting and a change of mode', async () => {
  const company = await fundOn();
  const [opening] = await company.list('/ledger');
  expect(opening.postings.map(({ amount }) => amount)).toEqual([
    '5000.00',
    '5000.00',
    '-5000.00',
    '-5000.00',
  ]);

  await expect(
    sql(`insert into postings values ('${opening.id}', '${company.companyId}', 'cash:kalshi', 1)`),
  ).rejects.toThrow('must balance');
  await expect(sql('update postings set amount = 0')).rejects.toThrow('append-only');
  await expect(sql("update desks set mode = 'live'")).rejects.toThrow("A desk's mode is fixed");
});

test('a figure edited in SQL is found by the recount, and Risk then halts the desk', async () => {
  const company = await fundOn();
  const filled = await trade(company, order(A, 100));
  const where = `where company_id = '${company.companyId}'`;
  await sql(`update balances set amount = amount + 1 ${where} and account = 'fees'`);
  await sql(`update positions set cost = cost + 1 ${where}`);
  await sql(`update orders set filled = 1 ${where}`);
  expect((await company.get('/ledger/verification')).problems).toEqual([
    'The balance of fees differs from its postings.',
    `The cost of position:${A}:yes differs from its postings.`,
    `Order ${filled.id} differs from its fills.`,
  ]);

  const risk = await company.find('/agents', ({ role }) => role === 'risk');
  await company.post(`/agents/${risk.id}/resume`);
  await company.post(`/agents/${risk.id}/wake`);
  await company.find('/tickets', ({ title }) => title === 'The ledger does not balance');
  expect(await company.get('/desk')).toMatchObject({
    state: 'halted',
    stateReason: 'Risk: The ledger does not balance.',
  });
});
