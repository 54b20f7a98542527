import { describe, expect, test } from 'vitest';
import { ONE, parseDecimal } from '#base/money/index.ts';
import type { BookOdds } from '#markets/games.ts';
import { bestOdds, consensusOf } from './consensus.ts';
import { hedgeFor } from './hedge.ts';
import { faultOf, oppositeOf } from './pick.ts';
import { describeOdds, readQuotedOdds, returnOf, type ExactOdds } from './quoted-odds.ts';

const exact = (quoted: string) => readQuotedOdds(quoted) as ExactOdds;

describe('odds as a slip has them', () => {
  test.each([
    [['+150', '2.50', '2,5', '3/2', ' + 150 ', '6 / 4'], '250'],
    [['-110', '−110', '–110', '10/11'], '190.90'],
    [['+100', '-100', '2', 'Evens', 'EV', '1/1'], '200'],
    [['150.0'], '15000'],
  ])('$100 at %j returns %s', (spellings, expected) => {
    for (const quoted of spellings)
      expect(returnOf(100 * ONE, exact(quoted)), quoted).toBe(parseDecimal(expected));
  });

  test('a whole return is not lost to rounding', () => {
    expect(returnOf(110 * ONE, exact('-110'))).toBe(210 * ONE);
    expect(['-110', '5/2'].map((quoted) => describeOdds(exact(quoted)))).toEqual([
      '1.91 (-110)',
      '3.50 (+250)',
    ]);
  });

  test.each([
    ['150', 'write +150, -150 or 150.0'],
    ['+99', 'American odds are'],
    ['1', 'more than the stake'],
    ['0.47', 'more than the stake'],
    ['0/3', 'more than the stake'],
    ['3/0', 'must be American'],
    ['-2.5', 'must be American'],
    ['1e3', 'must be American'],
    ['+100100', 'at most 1000 to 1'],
  ])('%s is refused', (quoted, why) => expect(readQuotedOdds(quoted)).toContain(why));
});

describe('consensus', () => {
  const at = (book: string, odds: BookOdds['odds'], more = {}): BookOdds => ({
    book,
    kind: 'h2h',
    odds,
    atMs: 0,
    ...more,
  });
  const game = (odds: BookOdds[], more = {}) => ({
    sport: 'icehockey_nhl',
    startMs: 1e6,
    readAtMs: 1_000,
    odds,
    ...more,
  });
  const [even, favoured] = [
    { home: 1.9, away: 1.9 },
    { home: 1.2, away: 4.8 },
  ];
  const home = { side: 'home' } as const;

  test('is the median, so that one stray book does not move it', () => {
    const odds = [at('a', even), at('b', favoured), at('c', even)];
    expect(consensusOf(home, game(odds), 'multiplicative')).toEqual({ probability: 0.5, books: 3 });
    expect(consensusOf(home, game(odds.slice(1)), 'multiplicative')!.probability).toBeCloseTo(0.65);
    expect(bestOdds({ side: 'away' }, game(odds))).toEqual({ book: 'b', odds: 4.8 });
  });

  test.each([
    ['a book that lags', game([at('a', even, { atMs: -600_000 })])],
    ['odds read in play', game([at('a', even)], { startMs: 1_000 })],
    ['one side alone', game([at('a', { home: 1.9 })])],
    ['hockey in regulation time', game([at('a', { home: 2.4, away: 2.6, draw: 4 })])],
    ['soccer with the draw refunded', game([at('a', even)], { sport: 'soccer_epl' })],
    ['odds with no margin left to take', game([at('a', { home: 2.2, away: 2.2 })])],
  ])('leaves out %s', (_, odds) => expect(consensusOf(home, odds, 'shin')).toBeUndefined());

  test("takes a spread only at its own line, from its own team's side", () => {
    const odds = game([at('a', favoured, { kind: 'spreads', line: 1.5 })]);
    const of = (side, line) => consensusOf({ side, line }, odds, 'multiplicative')?.probability;
    expect(of('home', 1.5)).toBeCloseTo(0.8);
    expect(of('away', -1.5)).toBeCloseTo(0.2);
    expect([of('home', -1.5), of('away', 1.5), of('home', 2.5), of('home', undefined)]).toEqual(
      Array(4).fill(undefined),
    );
  });
});

test('a pick has an opposite only where one bet wins whenever it loses', () => {
  const [nba, epl] = [{ sport: 'basketball_nba' }, { sport: 'soccer_epl' }];
  expect(oppositeOf({ side: 'home', line: -3.5 }, nba)).toEqual({ side: 'away', line: 3.5 });
  expect(oppositeOf({ side: 'over', line: 2.5 }, epl)).toEqual({ side: 'under', line: 2.5 });
  expect(oppositeOf({ side: 'home' }, epl)).toBeUndefined();
  expect(faultOf({ side: 'home', line: -3 }, nba)).toContain('.5');
});

test('a hedge covers what is uncovered, within its room, and only at a profit', () => {
  const held = { size: 100 * ONE, paid: 45 * ONE, covered: 0, odds: exact('+100'), stakeMax: 500 * ONE };
  expect(hedgeFor(held)).toEqual({ stake: 50 * ONE, profit: 5 * ONE });
  expect(hedgeFor({ ...held, covered: 60 * ONE })).toEqual({ stake: 20 * ONE, profit: 2 * ONE });
  expect(hedgeFor({ ...held, stakeMax: 10 * ONE })).toEqual({ stake: 10 * ONE, profit: ONE });
  expect(hedgeFor({ ...held, paid: 49 * ONE })).toBeDefined();
  for (const change of [{ paid: 49.01 * ONE }, { covered: 120 * ONE }, { stakeMax: 0 }])
    expect(hedgeFor({ ...held, ...change })).toBeUndefined();
});
