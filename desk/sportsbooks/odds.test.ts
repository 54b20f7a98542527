import { expect, test } from 'vitest';
import { newPerson } from '#core/company.fixtures.ts';
import { expectSoundRecords, openFund, order, steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import {
  bookOf,
  expectAgreement,
  goLive,
  openPaperDesk,
  quoted,
  setKey,
  startVenue,
} from '#testing/venues.ts';
import { basket } from '../baskets/basket.fixtures.ts';
import { consensusFor } from './consensus.ts';
import { nextReadingAtMs } from './credits.ts';
import { put, startOdds, testGame } from './sportsbooks.fixtures.ts';

const vigil = useInstance();

/** A paper desk whose one market is matched to the home side's win, after its first reading. */
async function openMatched(settings: object = {}) {
  const at = await startVenue('kalshi');
  const company = await openPaperDesk(vigil, at);
  await quoted(company, at.market);
  const odds = await startOdds(company, settings);
  await put(company, '/sportsbooks/key', { key: ` ${odds.key}\n` });
  const read = () => company.post('/sportsbooks/readings');
  expect((await read()).credits.used).toBe(0);
  const match = (body: object) => put(company, `/markets/${at.market}/game`, body);
  await match({ gameId: 'game', side: 'home' });
  await company.find('/games', ({ markets }) => markets[0]?.consensus);
  const known = (nowMs = Date.now()) =>
    consensusFor({ db: vigil.instance.core.db, companyId: company.companyId }, at.market, nowMs);
  return { at, company, odds, read, match, known, market: at.market };
}

test('consensus is known from when it is read until it is stale, and a move raises a signal', async () => {
  const { company, odds, read, match, known, market } = await openMatched();
  const first = (await known())!;
  expect(first.probability).toBeCloseTo(0.6, 1);
  expect(await known(first.atMs - 1)).toBeUndefined();
  expect(await known(first.atMs + 30 * 60_000 - 1)).toEqual(first);
  expect(await known(first.atMs + 30 * 60_000)).toBeUndefined();
  const beforeMoveMs = Date.now();

  // Two small steps add up to a move.
  for (const homeChance of [0.606, 0.613, 0.4]) {
    odds.state.games = [testGame({ homeChance })];
    await read();
  }
  expect((await known())!.probability).toBeCloseTo(0.4, 1);
  expect(await known(beforeMoveMs)).toEqual(first);
  expect(await company.list('/signals')).toMatchObject(
    ['no', 'yes', 'yes'].map((direction) => ({ kind: 'odds', market, direction })),
  );

  await match({ gameId: 'game', side: 'away' });
  expect((await known())!.probability).toBeCloseTo(0.6, 1);
  await match({ gameId: null });
  expect(await known()).toBeUndefined();
  await match({ gameId: 'game', side: 'home' });
  for (const games of [[testGame({ lagMs: 11 * 60_000 })], [testGame({ startMs: Date.now() - 1_000 })], []]) {
    odds.state.games = [testGame()];
    await read();
    expect(await known()).toBeDefined();
    odds.state.games = games;
    await read();
    expect(await known()).toBeUndefined();
  }
  await expectSoundRecords(company);
});

test('Quant prices the market by the consensus that woke it', async () => {
  const { company, odds, read, known } = await openMatched();
  await company.post('/strategies', { name: 'sportsbook' });
  await company.post('/agents', { name: 'Quant', role: 'quant', runtime: { kind: 'builtin' } });
  for (const homeChance of [0.55, 0.45, 0.58]) {
    odds.state.games = [testGame({ homeChance })];
    await read();
    const { probability } = (await known())!;
    const latest = async () => (await company.list('/forecasts'))[0]?.probability ?? NaN;
    await expect.poll(latest).toBeCloseTo(probability, 3);
  }
});

test('going live takes the settings and the key along', async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  await setKey(paper, at);
  const odds = await startOdds(paper, { method: 'power' });
  await put(paper, '/sportsbooks/key', { key: odds.key });
  const live = await goLive(vigil, paper, at);
  await live.find('/games');
  expect(await live.get('/sportsbooks')).toMatchObject({ method: 'power', problem: null });

  // Money at a sportsbook is no difference from the venue's figures.
  const bet = await live.post('/bets', {
    market: at.market,
    outcome: 'yes',
    book: 'B',
    odds: '2',
    stake: '9',
  });
  await live.post(`/bets/${bet.id}/settle`, { result: 'lost' });
  await live.find('/bets', ({ status }) => status === 'lost');
  await expectAgreement(live, at);
});

test('the budget holds under readings at once, and a lost reply is paid for', async () => {
  const { company, odds, read } = await openMatched({ monthlyCredits: 5 });
  odds.faults.failNext('lostReply', { path: '/odds' });
  expect(await read()).toMatchObject({
    credits: { used: 2, estimated: 1 },
    problem: expect.stringContaining('did not answer'),
  });

  await Promise.all(Array.from({ length: 8 }, read));
  expect(odds.state.used).toBe(5);
  expect(await company.get('/sportsbooks')).toMatchObject({
    credits: { used: 5, estimated: 1, perReading: 1 },
    nextReadingAt: null,
    problem: expect.stringContaining('budget'),
  });

  await queryOnce(vigil.databaseUrl, `update odds_calls set created_at = created_at - interval '32 days'`);
  expect(await read()).toMatchObject({ credits: { used: 1 }, problem: null });
  odds.state.credits = odds.state.used;
  expect(await read()).toMatchObject({
    credits: { used: 1, leftOnPlan: 0 },
    problem: expect.stringContaining('plan'),
  });
});

test.each([500, 30, 1])('%i credits last the whole month', (monthlyCredits) => {
  const [startMs, endMs] = [Date.UTC(2027, 3), Date.UTC(2027, 4)];
  const times: number[] = [];
  for (let nowMs = startMs; nowMs < endMs;) {
    times.push(nowMs);
    const source = { monthlyCredits, everyMinutes: 5, readAt: new Date(nowMs) };
    nowMs = nextReadingAtMs(source, { used: times.length, price: 1, nowMs });
  }
  expect(times).toHaveLength(monthlyCredits);
  expect((endMs - times.at(-1)!) / ((endMs - startMs) / monthlyCredits)).toBeCloseTo(1, 2);
});

test("a market is matched by its terms, until a person says otherwise or the game's sides change", async () => {
  const { company, odds, read, market } = await openMatched();
  const id = 'kalshi:KXNBAGAME-37MAR04DENBOS-DEN';
  await queryOnce(
    vigil.databaseUrl,
    `insert into markets (company_id, id, terms, status, depth, trades, updated_at)
     select company_id, '${id}', terms || '${JSON.stringify({ id, title: 'Denver at Boston: Denver', rules: '' })}', status, depth, trades, updated_at
     from markets where company_id = '${company.companyId}' and id = '${market}'`,
  );
  const startMs = Date.parse('2037-03-05T01:00Z');
  odds.state.games = [testGame({ startMs })];
  const matched = async () => {
    await read();
    return (await company.list('/games'))[0].markets.find((each) => each.market === id);
  };
  const byTerms = {
    pick: 'Denver Nuggets to win',
    byPerson: false,
    consensus: { probability: expect.closeTo(0.4, 1), books: 5, fresh: true },
  };
  expect(await matched()).toMatchObject({ ...byTerms, side: 'away', bid: '0.48' });

  await put(company, `/markets/${id}/game`, { gameId: null });
  expect(await matched()).toBeUndefined();
  await company.delete(`/markets/${id}/game`);
  odds.state.games = [testGame({ startMs, home: 'Denver Nuggets', away: 'Boston Celtics', homeChance: 0.4 })];
  expect(await matched()).toMatchObject({ ...byTerms, side: 'home' });
  expect((await company.list('/games'))[0].markets).toHaveLength(1);

  for (const [body, field] of [
    [{ gameId: 'other', side: 'home' }, 'gameId'],
    [{ gameId: 'game' }, 'side'],
    [{ gameId: 'game', side: 'draw' }, 'side'],
    [{ gameId: 'game', side: 'over' }, 'line'],
  ] as const)
    expect((await company.send('PUT', `/markets/${id}/game`, body)).body.error.message).toMatch(`${field}:`);
});

test('a position that a sportsbook would hedge at a profit gets one ticket, which lapses when the game begins', async () => {
  const { company, odds, read, market } = await openMatched();
  await trade(company, order(market, 100));
  odds.state.games = [testGame({ homeChance: 0.5 })];
  await read();
  expect(await company.list('/bets')).toEqual([]);

  odds.state.games = [testGame()];
  await read();
  await read();
  const bets = await company.list('/bets');
  expect(bets).toMatchObject([
    { status: 'wanted', outcome: 'no', book: 'pinnacle', odds: '2.45', stake: '40.81', toReturn: '99.98' },
  ]);
  const ticket = await company.get(`/tickets/${bets[0].ticketId}`);
  expect(ticket.title).toBe(
    'Place a bet at pinnacle: Denver Nuggets to win (Denver Nuggets at Boston Celtics)',
  );
  expect(ticket.body).toContain('Together they make $7.43');
  expect((await company.get('/portfolio')).bets.staked).toBe('0.00');

  odds.state.games = [testGame({ startMs: Date.now() - 1_000 })];
  await read();
  await company.find('/bets', ({ status }) => status === 'dropped');
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('cancelled');
});

test("a hedge's ticket is withdrawn when the position is sold, or the match is corrected", async () => {
  const { company, read, match, market } = await openMatched();
  await trade(company, order(market, 100));
  await read();
  const hedge = await company.find('/bets', ({ status }) => status === 'wanted');
  const asked = await company.post('/bets/requests', {
    market,
    outcome: 'yes',
    stake: '5',
    reason: 'A test.',
  });
  expect(asked).toMatchObject({ book: 'pinnacle', odds: '1.63', toReturn: '8.15' });

  await trade(company, order(market, 50, { side: 'sell', price: '0.48' }));
  await company.find('/bets', ({ id, status }) => id === hedge.id && status === 'dropped');
  expect(await company.list('/bets?status=wanted')).toEqual([asked]);
  await match({ gameId: 'game', side: 'away' });
  expect(await company.list('/bets?status=wanted')).toEqual([]);
});

test('the key is stored nowhere in the clear, and goes only to the address that it was given for', async () => {
  const { company, odds, read } = await openMatched();
  await put(company, '/sportsbooks/key', { key: `${odds.key}0` });
  const shown = await read();
  expect(shown.problem).toBe('The Odds API does not know this key.');
  const everything = await queryOnce(
    vigil.databaseUrl,
    `select schema_to_xml('public', false, false, '') as text`,
  );
  expect(JSON.stringify(everything)).toContain('sportsbooks.setKey');
  expect(JSON.stringify([shown, everything])).not.toContain(odds.key);

  const owner = (await newPerson(vigil, company, 'owner')).api;
  const elsewhere = { endpoint: `${odds.url}/elsewhere` };
  expect((await owner.send('PATCH', '/sportsbooks', elsewhere)).status).toBe(403);
  expect(await company.patch('/sportsbooks', elsewhere)).toMatchObject({ key: null });
  expect((await company.send('POST', '/sportsbooks/readings')).status).toBe(409);
  expect((await owner.patch('/sportsbooks', { endpoint: 'production' })).problem).toContain(
    'follows no real venue',
  );
});

test('a replay takes no key and reads no odds', async () => {
  const company = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, steady('kalshi:A'), 60)],
  });
  const replies = [
    await company.send('PUT', '/sportsbooks/key', { key: 'a-made-up-odds-key' }),
    await company.send('PATCH', '/sportsbooks', { monthlyCredits: 9 }),
    await company.send('POST', '/sportsbooks/readings'),
  ];
  for (const { body } of replies) expect(body.error.message).toContain('A replay reads no odds');
});

test('no bet is asked for against contracts that a basket already hedges', async () => {
  const { at, company, read, market } = await openMatched();
  const other = at.control
    .markets()
    .find((each) => each.status === 'open' && each.marketId !== market).marketId;
  at.control.setBook(other, bookOf('0.48', '0.50'));
  await company.patch('/venues/kalshi', { watchlist: [market, other] });
  for (const each of [other, market]) await quoted(company, each);
  const legs = [market, other].map((id) => ({ market: id, outcome: 'yes', price: '0.50' }));
  await company.post('/baskets', basket(legs, 100));
  await company.find('/baskets', ({ status }) => status === 'complete');
  await read();
  expect(await company.list('/bets')).toEqual([]);

  await trade(company, order(market, 49));
  await read();
  expect(await company.list('/bets')).toMatchObject([{ stake: '20.00', toReturn: '49.00' }]);
});

test('past its budget a desk makes no call at all, since the provider could charge for a listing too', async () => {
  const { company, odds, read } = await openMatched();
  await company.patch('/sportsbooks', { monthlyCredits: 0 });
  const { requests } = odds.state;
  expect((await read()).problem).toContain('budget');
  expect(odds.state.requests).toBe(requests);
});
