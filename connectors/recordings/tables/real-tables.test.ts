import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { midOf } from '#markets/book.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { loadRecordings } from '../index.ts';
import { eventsIn, fileWith } from '../recordings.fixtures.ts';

const HOUR_MS = 3_600_000;

async function read(name) {
  using loaded = await loadRecordings([sharedPath('data', name)]);
  const events = (await Array.fromAsync(loaded.open())).flat();
  expect(events.findIndex(({ atMs }, index) => atMs < events[index - 1]?.atMs)).toBe(-1);
  return { ...loaded, events, count: (kind) => events.filter((event) => event.kind === kind).length };
}

const mid = (event) => (event.kind === 'trade' ? event.price : midOf(event.bids[0]?.[0], event.asks[0]?.[0]));
const before = (seen, atMs) => seen.filter((event) => event.atMs <= atMs);

/** Each picks the event that the published baseline scores, knowing only when the feed settled the market. */
const horizons = {
  'kalshi-sports-2026-07': [
    'kalshi-sports-2026-07/quotes.csv.gz',
    (seen, endMs) =>
      before(seen, endMs - 6 * HOUR_MS).findLast((event) => mid(event) && event.atMs >= endMs - 30 * HOUR_MS),
  ],
  'polymarket-us-2026-07': [
    'polymarket-us-2026-07',
    (seen, endMs) =>
      before(seen, endMs - 6 * HOUR_MS)
        .slice(-1)
        .find((event) => mid(event) && event.asks[0][0] - event.bids[0][0] <= 100_000),
  ],
  'polymarket-sports-closes': ['polymarket-sports-closes.csv.gz', (seen) => seen[0]],
  'polymarket-forecastbench': ['polymarket-forecastbench.jsonl.gz', (seen) => seen[0]],
};

describeNeeding(['shared'], 'real tables', () => {
  test.each(Object.keys(horizons))(
    "%s gives the market's published Brier score",
    async (name) => {
      const [file, pick] = horizons[name];
      const errors = [];
      for (const events of Map.groupBy(
        (await read(`resolved/${file}`)).events,
        ({ marketId }) => marketId,
      ).values()) {
        const end = events.at(-1);
        const picked = end.kind === 'settled' && pick(events.slice(1, -1), end.atMs);
        if (picked) errors.push(((mid(picked) - end.payout) / 1e6) ** 2);
      }
      const { n, brier } = JSON.parse(readFileSync(sharedPath('data/resolved/baselines.json'), 'utf8'))[name];
      expect([
        errors.length,
        +(errors.reduce((sum, error) => sum + error) / errors.length).toFixed(4),
      ]).toEqual([n, brier]);
    },
    60_000,
  );

  test.each([
    ['cross-venue/worldcup-2026-rounds.csv.gz', 36, 2 * 4_588, 72],
    ['cross-venue/fed-2026.csv.gz', 10, 2 * 5_970, 0],
    ['cross-venue/fed-2025-12-no-change.csv.gz', 1, 2 * 1_006, 0],
    ['cross-venue/sports-2026-07-pairs.csv', 445, 2 * 9_224, 2 * 319],
    ['resolved/kalshi-sports-2026-07', 0, 27_734 + 6_582, 442],
    ['sportsbook/games.csv', 267, 304, 304 + 267],
  ])('%s has %i pairs, %i books and %i results', async (name, ...expected) => {
    const { pairs, count } = await read(name);
    expect([pairs.length, count('snapshot'), count('settled')]).toEqual(expected);
  });

  test('a file reads the same in reverse, in cents, and as a European spreadsheet saves it', async () => {
    const name = 'cross-venue/worldcup-2026-rounds.csv.gz';
    const [header, ...rows] = gunzipSync(readFileSync(sharedPath('data', name)))
      .toString()
      .trim()
      .split(/\r?\n/);
    const saved = rows.toReversed().map((row) =>
      row
        .replace(/^(\d+)-(\d+)-(\d+)T(.{8})Z/, '$3.$2.$1 $4')
        .split(',')
        .map((cell, index) =>
          cell && index >= 3 && index <= 6 ? (cell * 100).toFixed(1).replace('.', ',') : cell,
        )
        .join(';'),
    );
    const file = fileWith(
      ['\uFEFFWorld Cup;;', '', header.toUpperCase().replaceAll(',', ';'), ...saved].join('\r\n'),
    );
    const lines = (events) => events.map((event) => JSON.stringify(event)).toSorted();
    expect(lines(await eventsIn(file))).toEqual(lines((await read(name)).events));
  });
});
