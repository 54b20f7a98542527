import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { startOddsSimulator } from '../simulators/odds/index.ts';
import { listGames, priceOf, readOdds } from './index.ts';
import { readGames } from './replies.ts';

const query = {
  sport: 'basketball_nba',
  kinds: ['h2h', 'spreads'],
  bookmakers: ['pinnacle', 'fanduel'],
} as const;

async function connect() {
  const simulator = await startOddsSimulator();
  onTestFinished(() => simulator.close());
  return {
    simulator,
    access: { endpoint: simulator.url, key: simulator.key, signal: new AbortController().signal },
  };
}

test('games are free, and odds cost what the price list says', async () => {
  const { access } = await connect();
  expect(await listGames(access, query.sport)).toMatchObject({
    cost: 0,
    creditsLeft: 500,
    games: [{ odds: [] }, {}],
  });
  const reply: any = await readOdds(access, query);
  expect(reply).toMatchObject({ cost: 2, creditsLeft: 498 });
  // The simulator lists this game's away side first.
  expect(reply.games[1].odds.slice(0, 2)).toMatchObject([
    { book: 'pinnacle', kind: 'h2h', odds: { home: 2.39, away: 1.66 } },
    { book: 'pinnacle', kind: 'spreads', line: -1.5, odds: { home: 1.96, away: 1.96 } },
  ]);
  const wide = { ...query, bookmakers: Array.from({ length: 11 }, (_, index) => `book${index}`) };
  expect([priceOf(query), priceOf(wide), (await readOdds(access, wide)).cost]).toEqual([2, 4, 4]);
});

test('a failure is named, has no known cost, and never quotes the key', async () => {
  const { simulator, access } = await connect();
  const problems = [
    await readOdds({ ...access, key: `${access.key}0` }, query),
    await listGames(access, 'nba'),
  ];
  for (const fault of ['lostReply', 'rateLimited', 'serverError'] as const) {
    simulator.faults.failNext(fault);
    problems.push(await readOdds(access, query));
  }
  simulator.state.credits = 0;
  problems.push(await readOdds(access, query));

  expect(problems).toEqual(
    [
      'does not know this key',
      'one of its sports?',
      'did not answer',
      'limiting',
      'answered 500',
      'no credits left',
    ].map((words) => ({ problem: expect.stringContaining(words) })),
  );
  expect(JSON.stringify(problems)).not.toContain(access.key);
});

test('what cannot be read is left out, and the rest is kept', () => {
  const game = {
    id: 'g',
    sport_key: 's',
    commence_time: '2027-01-01T00:00:00Z',
    home_team: 'H',
    away_team: 'A',
  };
  const market = (key: string, ...outcomes: [string, unknown, number?][]) => ({
    key,
    outcomes: outcomes.map(([name, price, point]) => ({ name, price, point })),
  });
  const markets = [
    market('h2h', ['H', 1.5], ['A', 2.5], ['Tie', 9]),
    market('h2h', ['H', -110], ['A', 100]),
    market('h2h', ['H', 1.5], ['H', 2.5]),
    market('h2h_lay', ['H', 1.5], ['A', 2.5]),
    market('totals', ['Over', 1.9], ['Under', 1.9]),
    market('spreads', ['A', 2.5, -1.5], ['H', 1.5, 1.5]),
  ];
  const bookmakers = [null, { key: 'b', last_update: '1970-01-01T00:00:01Z', markets }];
  expect(
    readGames([
      { ...game, home_team: null },
      { ...game, bookmakers },
    ])!.map(({ odds }) => odds),
  ).toEqual([[{ book: 'b', kind: 'spreads', line: 1.5, odds: { home: 1.5, away: 2.5 }, atMs: 1_000 }]]);
  expect([{}, undefined, [1, 2], []].map(readGames)).toEqual([undefined, undefined, undefined, []]);
});

describeNeeding(['shared'], 'a captured reply', () => {
  test('gives every main market of every bookmaker, with both its sides', () => {
    const captured = JSON.parse(
      readFileSync(sharedPath('venues/sportsbooks/payloads/mlb-odds.json'), 'utf8'),
    );
    const main = captured
      .flatMap(({ bookmakers }) => bookmakers.flatMap(({ markets }) => markets))
      .filter(({ key }) => key !== 'h2h_lay');
    const read = readGames(captured)!.flatMap(({ odds }) => odds);
    expect(read.length).toBeGreaterThan(100);
    expect(read.map(({ kind, odds }) => [kind, Object.values(odds)])).toEqual(
      main.map(({ key, outcomes }) => [key, outcomes.map(({ price }) => price)]),
    );
  });
});
