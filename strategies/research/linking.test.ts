import { expect, test } from 'vitest';
import { bearingOf, linkerFor } from './linking.ts';
import { signalFromNews } from './news.ts';
import { nextSearch, queryFor } from './queries.ts';
import { withoutRepeats } from './repeats.ts';

const GAME = 'Lakers vs. Celtics (YES is Lakers)';
const RACE = 'Will Ana Núñez win the 2028 Ohio Senate election?';
const FED = 'Fed decision in Jan 2027?: Cut 25bps';

/** Undefined when the story is not linked to the market, and otherwise the direction of its signal. */
function verdictOn(title: string, headline: string, summary = '') {
  const item = { id: 'n', source: 'Wire', headline, summary };
  if (linkerFor([{ id: 'm', title }])(item).length === 0) return undefined;
  const bearing = bearingOf(item, title);
  return signalFromNews({ item, market: { title }, bearing, mid: 500_000, nowMs: 0 })?.direction ?? 'neutral';
}

test.each([
  [GAME, 'Lakers beat Celtics', 'yes'],
  [GAME, 'Celtics beat Lakers', 'no'],
  [GAME, 'Lakers beaten by Celtics', 'no'],
  [GAME, "Celtics' captain injured before Lakers game", 'yes'],
  [GAME, 'Lakers and Celtics struggle', 'none'],
  [GAME, 'Can Lakers beat Celtics?', 'none'],
  [GAME, 'Lakers host Celtics', 'neutral'],
  [GAME, 'Lakers beat Knicks', undefined],
  ['Lakers vs. Celtics (YES is Celtics)', 'Lakers beat Celtics', 'no'],
  ['Chicago at Denver: Denver', 'Denver struggles before Chicago visit', 'no'],
  ['Will Leeds vs. Fulham end in a draw?', 'Leeds beat Fulham', 'none'],
  ['Leeds vs Fulham: Tie', 'Leeds beat Fulham', 'none'],
  ['Los Angeles L vs Los Angeles C: Los Angeles C', 'Los Angeles wins', 'none'],
  ['Lakers vs. Celtics: O/U 220.5 (YES is Over)', 'Lakers beat Celtics', 'none'],
  [RACE, 'Nunez surges in Ohio Senate poll', 'yes'],
  [RACE, 'Senator Núñez withdraws from Ohio Senate race', 'no'],
  [RACE, 'Smith gains on Núñez in Ohio Senate race', 'none'],
  [RACE, 'Rival of Núñez surges in Ohio Senate race', 'none'],
  [RACE, "Núñez's rival surges in Ohio Senate race", 'none'],
  [RACE, 'Núñez critic wins Ohio Senate endorsement', 'none'],
  [RACE, 'Pedro Núñez surges in Ohio Senate race', undefined],
  [RACE, 'Núñez wins chess title', undefined],
  ['Who will be the next Fed chair?: Kim Osei', 'Osei gains support to lead Federal Reserve', 'yes'],
  ['Who will be the next Fed chair?: Kim Osei', 'Fed warns of weak growth', undefined],
  ['Will the Artemis launch be delayed?', 'Artemis launch test fails', 'yes'],
  [FED, 'Federal Reserve warns on inflation', 'none'],
  [FED, 'Voters are fed up and worried', undefined],
  ['Will Bitcoin be above $100,000 on May 4?', 'BTC surges', 'none'],
  ['Will Trump deport fewer than 250,000?', 'Trump loses deportations case', 'none'],
  ['Will it rain?', 'It will rain', undefined],
])('%s, on "%s": %s', (title, headline, verdict) => {
  expect(verdictOn(title, headline)).toBe(verdict);
});

test('a summary can complete a link, but cannot make one or turn its headline around', () => {
  expect(verdictOn(GAME, 'Lakers improve', 'They meet the Celtics next.')).toBe('yes');
  expect(verdictOn(RACE, 'Núñez surges', 'Pedro Núñez leads the Ohio Senate race.')).toBeUndefined();
  expect(verdictOn(GAME, 'A great win', 'Lakers met Celtics.')).toBeUndefined();
  expect(verdictOn(GAME, 'Lakers improve', 'Celtics collapse and lose.')).toBe('none');
});

test('a story is linked to at most 20 markets', () => {
  const markets = Array.from({ length: 30 }, (_, id) => ({ id: `${id}`, title: `Bitcoin above ${id}?` }));
  expect(linkerFor(markets)({ headline: 'Bitcoin falls', summary: '' })).toHaveLength(20);
});

const first = { headline: 'Lakers beat the Celtics', url: 'https://a.example/x?id=1', source: 'A', atMs: 0 };
const elsewhere = { url: 'https://b.example/y', source: 'B' };

test.each([
  [{ headline: 'Edited', url: 'http://www.a.example/x/?utm_source=rss&id=1#top' }, true],
  [{ ...elsewhere, headline: 'BREAKING: Lakers Beat Celtics! - B' }, true],
  [{ headline: 'Another', url: 'https://a.example/x?id=2' }, false],
  [{ ...elsewhere, headline: 'Celtics beat the Lakers' }, false],
  [{ atMs: 86_400_000 }, false],
])('%j repeats the first story: %s', (changes, isRepeat) => {
  expect(withoutRepeats([{ ...first, ...changes }], [first], [])).toHaveLength(isRepeat ? 0 : 1);
});

test('items that all link to a home page are told apart by their headlines', () => {
  const stories = ['One', 'Two', 'two'].map((headline) => ({ ...first, headline }));
  expect(withoutRepeats(stories, [first], [first.url, first.url]).map(({ headline }) => headline)).toEqual([
    'One',
    'Two',
  ]);
});

test('a query is made of the names in a title', () => {
  expect([GAME, 'Lakers vs. Celtics (YES is Celtics)', RACE, 'Will it rain?'].map(queryFor)).toEqual([
    '"celtics" AND "lakers"',
    '"celtics" AND "lakers"',
    '"ana nunez" AND "ohio senate"',
    undefined,
  ]);
});

test('searches go round every query, as many at a time as fit', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((letter) => letter.repeat(200)) as [string, string, string];
  expect(nextSearch([c, a, b, a], '')).toEqual({ query: `(${a}) OR (${b})`, last: b });
  expect(nextSearch([c, a, b, a], b)).toEqual({ query: `(${c}) OR (${a})`, last: a });
  expect(nextSearch([], '')).toBeUndefined();
});
