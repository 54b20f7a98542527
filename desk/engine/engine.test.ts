import { appendFile, rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { codesOf, expectSoundRecords, expectStatus, openFund, order, resting } from '#testing/desk.ts';
import { steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));
const [A, B] = ['kalshi:A', 'polymarket:B'];
const fundOn = (quotesAt = steady(A, B)) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotesAt)] });
const sql = (statement: string) => queryOnce(vigil.databaseUrl, statement);

test('a restart keeps the clock, the portfolio, resting orders, waiting approvals and the 24-hour tally', async () => {
  const company = await fundOn((second) => [
    { market: A },
    { market: B, ...(second >= 600 && { bid: 0.37, ask: 0.39 }) },
  ]);
  await trade(company, order(A, 300));
  const rests = await company.post('/proposals', order(B, 100, resting));
  const held = await company.post('/proposals', order(A, 500));
  const before = { desk: await company.get('/desk'), portfolio: await company.get('/portfolio') };

  await vigil.restart();
  const small = await company.post('/proposals', order(A, 100));
  expect(small.status).toBe('awaiting_approval');
  expect(small.verdicts[0].at >= before.desk.clock).toBe(true);
  await company.post(`/proposals/${small.id}/withdraw`, { reason: 'Only a probe.' });
  await expect.poll(() => company.get('/portfolio')).toEqual(before.portfolio);

  await company.post(`/approvals/${held.approvalId}/approve`);
  await company.find('/fills', ({ size }) => size === '500');
  await company.patch('/desk', { speed: 1_000 });
  await expectStatus(company, `/orders/${rests.orderId}`, 'filled');
  expect(await company.list(`/fills?orderId=${rests.orderId}`)).toMatchObject([
    { price: '0.40', size: '100', liquidity: 'maker' },
  ]);
  await expectSoundRecords(company);
});

test('an approval or a proposal from long before the engine returns is not sent', async () => {
  const company = await fundOn();
  const held = await company.post('/proposals', order(A, 500));
  await sql(
    "update desks set epoch = epoch + 1, worker_id = 'elsewhere', lease_until = now() + interval '1 hour'",
  );
  await company.post(`/approvals/${held.approvalId}/approve`);
  await sql(`insert into proposals (id, company_id, client_id, input_hash, market, outcome, side, price, size, type, reason, author, created_at)
    select gen_random_uuid(), company_id, 'old', '', market, outcome, side, price, 1000000, type, reason, author, now() - interval '1 hour'
    from proposals where id = '${held.id}'`);
  await sql(
    "update desk_inbox set created_at = now() - interval '1 hour'; update desks set lease_until = now()",
  );

  expect(codesOf(await expectStatus(company, `/proposals/${held.id}`, 'denied'))).toEqual([
    'APPROVAL_EXPIRED',
  ]);
  expect(codesOf(await company.find('/proposals', ({ clientId }) => clientId === 'old'))).toEqual([
    'PROPOSAL_EXPIRED',
  ]);
});

test('a resting order can be cancelled, and another expires by the desk clock', async () => {
  const company = await fundOn();
  const soon = new Date(Date.parse((await company.get('/desk')).clock) + 30_000).toISOString();
  const expiring = await company.post('/proposals', order(A, 100, { ...resting, expiresAt: soon }));
  const unwanted = await company.post('/proposals', order(B, 100, resting));

  await company.post(`/orders/${unwanted.orderId}/cancel`);
  await expectStatus(company, `/orders/${unwanted.orderId}`, 'cancelled');
  await expectStatus(company, `/orders/${expiring.orderId}`, 'expired');
  expect((await company.get('/portfolio')).exposure).toBe('0.00');
  expect((await company.send('POST', `/orders/${unwanted.orderId}/cancel`)).status).toBe(409);
});

test('an order takes only the depth on offer, and the rest is cancelled', async () => {
  const company = await fundOn(() => [{ market: A, size: 30 }]);
  const { orderId } = await company.post('/proposals', order(A, 100));
  expect((await expectStatus(company, `/orders/${orderId}`, 'cancelled')).filled).toBe('30');
  expect((await company.get('/portfolio')).exposure).toBe('15.525');
});

test('a commit that fails loses nothing and doubles nothing', async () => {
  const company = await fundOn();
  await sql('alter table fills add constraint disk_is_full check (false) not valid');
  const { orderId } = await company.post('/proposals', order(A, 100));
  await expect.poll(async () => (await company.get('/desk')).fault).toContain('disk_is_full');
  await sql('alter table fills drop constraint disk_is_full');

  await expectStatus(company, `/orders/${orderId}`, 'filled');
  expect(await company.list('/fills')).toHaveLength(1);
  expect(await company.get('/desk')).toMatchObject({ fault: null, feed: 'running' });
  await expectSoundRecords(company);
});

test.each([
  ['gone', (file) => rm(file), 'cannot be read'],
  ['changed', (file) => appendFile(file, '2026-05-04T10:00:00Z,kalshi:A,,,,,,yes\n'), 'has changed'],
])(
  'a recording that has %s stops trading with a message, and keeps the portfolio',
  async (_how, spoil, message) => {
    const recording = writeQuotes(vigil.dataDir, steady(A));
    const company = await openFund(vigil.api, { recordings: [recording] });
    await trade(company, order(A, 100));
    const before = await company.get('/portfolio');

    await vigil.restart(() => spoil(recording));
    expect(codesOf(await company.post('/proposals', order(A, 1)))).toContain('FEED_DEAD');
    expect(await company.get('/desk')).toMatchObject({
      feed: 'failed',
      fault: expect.stringContaining(message),
    });
    expect(await company.get('/portfolio')).toEqual(before);
  },
);
