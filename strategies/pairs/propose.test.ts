import { expect, test } from 'vitest';
import { proposePairs } from './propose.ts';

const ladder = (venue: string, titleOf: (dollars: number, day: number) => string) =>
  Array.from({ length: 300 }, (_, step) => ({
    id: `${venue}:${step}`,
    title: titleOf(90_000 + (step % 30) * 250, 1 + Math.floor(step / 30)),
  }));

test('each rung of a ladder finds its own twin among hundreds with the same words', () => {
  const found = proposePairs(
    ladder('kalshi', (dollars, day) => `Bitcoin price on Mar ${day}, 2031?: $${dollars} or above`),
    ladder('polymarket', (dollars, day) => `Will Bitcoin be above $${dollars} on March ${day}, 2031?`),
  );
  expect(found.map(({ kalshi, polymarket, verdict }) => [kalshi, polymarket, verdict])).toEqual(
    Array.from({ length: 300 }, (_, step) => [`kalshi:${step}`, `polymarket:${step}`, 'same']),
  );
});

test("both of Kalshi's sides of a game find it, though the venues share no word for the teams", () => {
  const game = (team: string) => ({
    id: `kalshi:KXNBAGAME-31JAN09UTADEN-${team}`,
    title: 'Utah vs Denver Winner?',
  });
  const listed = (day: string) => ({
    id: day,
    title: 'Jazz vs. Nuggets (YES is Jazz)',
    eventId: `polymarket:nba-uta-den-2031-01-${day}`,
  });
  expect(proposePairs([game('UTA'), game('DEN')], [listed('02'), listed('09')])).toMatchObject([
    { polymarket: '09', verdict: 'same', inverted: false },
    { polymarket: '09', verdict: 'same', inverted: true },
  ]);
});

test('an unsure pair is proposed only for markets that have no surer one', () => {
  const sides = (...titles: string[]) =>
    titles.map((title) => ({ id: title, title: `Will the ${title} before 2031?` }));
  const found = proposePairs(
    sides('Tarn Valley road bridge open', 'Orne Valley rail tunnel open', 'Moon be mined'),
    sides(
      'Tarn Valley road bridge open',
      'Tarn Valley road bridge fully open',
      'Orne Valley rail tunnel fully open',
    ),
  );
  expect(found).toMatchObject([
    { polymarket: 'Tarn Valley road bridge open', verdict: 'same' },
    { polymarket: 'Orne Valley rail tunnel fully open', verdict: 'unsure' },
  ]);
  expect(proposePairs(sides('Moon be mined'), [])).toEqual([]);
});
