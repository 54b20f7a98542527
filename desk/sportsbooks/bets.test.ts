import { expect, test } from 'vitest';
import { runningAgent } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { codesOf, expectSoundRecords, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import { openPaperDesk, quoted, readyToTrade, startVenue } from '#testing/venues.ts';

const vigil = useInstance();

async function openDesk() {
  const at = await startVenue('polymarket');
  const company = await openPaperDesk(vigil, at);
  await quoted(company, at.market);
  const slip = (changes = {}) => ({
    market: at.market,
    outcome: 'no',
    book: 'A book',
    odds: '+150',
    stake: '40',
    ...changes,
  });
  const record = async (changes = {}, status = 'open') =>
    booked(company, await company.post('/bets', slip(changes)), status);
  return { at, company, slip, record };
}

const booked = (company: Api, { id }, status: string) =>
  company.find('/bets', (bet) => bet.id === id && bet.status === status);

const entriesOf = async (company: Api, { id }) =>
  (await company.list('/ledger'))
    .filter(({ cause }) => cause.startsWith(`bet:${id}`))
    .map(({ postings }) => postings);

test('a bet counts toward its event with no offset, across a restart, and settles with its market', async () => {
  const { at, company, slip, record } = await openDesk();
  await trade(company, order(at.market, 100));
  const before = await company.get('/portfolio');
  const bet = await record({ clientId: 'once' });
  expect((await company.post('/bets', slip({ clientId: 'once' }))).id).toBe(bet.id);
  const loser = await record({ outcome: 'yes', odds: '10/11', stake: '11' });
  expect([bet.toReturn, loser.toReturn]).toEqual(['100.00', '21.00']);

  await vigil.restart();
  await readyToTrade(company, at);
  const { exposure, equity, bets } = await company.get('/portfolio');
  expect([Number(exposure), equity, bets.staked]).toEqual([
    Number(before.exposure) + 51,
    before.equity,
    '51.00',
  ]);
  // Without the bets, this would be within either limit.
  await company.patch('/desk/limits', { eventLoss: '0.01', deskLoss: '0.01' });
  expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toEqual([
    'EVENT_LOSS',
    'DESK_LOSS',
  ]);

  at.control.settle(at.market, '0');
  await booked(company, bet, 'won');
  await booked(company, loser, 'lost');
  await vigil.restart();
  // Recorded only after the result is known.
  await record({ stake: '2', odds: '2.5' }, 'won');
  const after = await company.get('/portfolio');
  expect(after).toMatchObject({ exposure: '0.00', bets: { staked: '0.00', profit: '52.00' } });
  expect(Number(after.profit)).toBeCloseTo(52 - Number(before.exposure), 6);
  await expect
    .poll(async () => (await company.get('/portfolio/equity')).points.at(-1).equity)
    .toBe(after.equity);
  expect(await entriesOf(company, bet)).toEqual([
    [
      { account: 'sportsbooks', amount: '100.00' },
      { account: `bet:${bet.id}`, amount: '-40.00' },
      { account: 'realised', amount: '-60.00' },
    ],
    [
      { account: `bet:${bet.id}`, amount: '40.00' },
      { account: 'sportsbooks', amount: '-40.00' },
    ],
  ]);
  await expectSoundRecords(company);
});

test('a person settles a bet that its market does not decide, and a correction books only the difference', async () => {
  const { at, company, record } = await openDesk();
  const bet = await record();
  at.control.settle(at.market, '0.5');
  const { ticketId } = await company.find('/bets', (each) => each.ticketId);
  expect((await company.get('/portfolio')).exposure).toBe('40.00');

  for (const [result, profit, payout] of [
    ['push', '0.00'],
    ['won', '60.00'],
    ['cashed-out', '-15.00', '25'],
    ['lost', '-40.00'],
  ]) {
    await Promise.all([1, 2].map(() => company.post(`/bets/${bet.id}/settle`, { result, payout })));
    await booked(company, bet, result!);
    expect(await company.get('/portfolio')).toMatchObject({ profit, realised: profit, exposure: '0.00' });
  }
  expect(await entriesOf(company, bet)).toHaveLength(5);
  expect((await company.get(`/tickets/${ticketId}`)).status).toBe('done');
  await expectSoundRecords(company);

  await queryOnce(vigil.databaseUrl, `update bets set payout = 1 where id = '${bet.id}'`);
  expect((await company.get('/ledger/verification')).problems).toEqual([
    expect.stringContaining('sportsbooks'),
  ]);
});

test('a leg is a ticket within the limits, and a recorded loss past them leaves the desk reducing', async () => {
  const { company, slip, record } = await openDesk();
  const ask = (changes = {}) =>
    company.send('POST', '/bets/requests', slip({ reason: 'A test.', ...changes }));
  expect((await ask({ stake: '9000' })).body.error.message).toContain('leave room for');
  expect((await ask({ book: undefined, odds: undefined })).body.error.message).toContain('no fresh odds');
  const wanted = (await ask()).body;
  expect((await ask()).status).toBe(409);
  expect((await company.send('POST', `/bets/${wanted.id}/settle`, { result: 'won' })).status).toBe(409);
  const other = (await ask({ outcome: 'yes' })).body;

  const bet = await record({ odds: '+140', stake: '9000' });
  expect(bet).toMatchObject({ id: wanted.id, toReturn: '21600.00' });
  expect((await company.get(`/tickets/${wanted.ticketId}`)).status).toBe('done');
  expect((await ask({ stake: '1' })).body.error.message).toContain('leave room for $0.00');

  await company.post(`/bets/${bet.id}/settle`, { result: 'lost' });
  await booked(company, other, 'dropped');
  expect((await company.get('/desk')).state).toBe('reduce-only');

  for (const [changes, field] of [
    [{ odds: '150' }, 'odds'],
    [{ stake: '0' }, 'stake'],
    [{ stake: '1.001' }, 'stake'],
    [{ market: 'kalshi:NONE' }, 'market'],
  ] as const)
    expect((await company.send('POST', '/bets', slip(changes))).body.error.message).toMatch(`${field}:`);
  for (const body of [
    { result: 'cashed-out' },
    { result: 'lost', payout: '1' },
    { result: 'won', payout: '216000' },
  ])
    expect((await company.send('POST', `/bets/${bet.id}/settle`, body)).body.error.message).toMatch(
      'payout:',
    );
});

test('an agent needs a person to sell the contracts that an open bet hedges, and only those', async () => {
  const { at, company, record } = await openDesk();
  await trade(company, order(at.market, 130));
  const bet = await record();
  const agent = await runningAgent(vigil, company, { role: 'trader' });
  const sale = (size: number) => order(at.market, size, { side: 'sell', price: '0.48' });
  await trade(agent.api, sale(30));
  const waiting = await agent.api.post('/proposals', sale(100));
  expect(waiting.verdicts[0].approvalReasons).toMatchObject([{ code: 'BASKET_LEG', size: '100' }]);
  await company.post(`/approvals/${waiting.approvalId}/reject`, { reason: 'It is hedged.' });
  await company.post(`/bets/${bet.id}/settle`, { result: 'void' });
  await booked(company, bet, 'void');
  await trade(agent.api, sale(100));
  await agent.finish();
});
