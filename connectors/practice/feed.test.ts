import { expect, test } from 'vitest';
import { CENT, ONE } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { mirrorPrice } from '#markets/order.ts';
import { eventsOf } from './episode.ts';
import { practiceFeed } from './index.ts';
import { episodesOf } from './schedule.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const startMs = Date.UTC(2030, 0, 1, 9, 17, 23);

async function eventsUntil(untilMs, options) {
  const events = [];
  for await (const batch of practiceFeed({ seed: 1, startMs, ...options })) {
    events.push(...batch.filter(({ atMs }) => atMs <= untilMs));
    if (batch.at(-1).atMs > untilMs) break;
  }
  return events;
}

function openBooks(events) {
  const board = new MarketBoard();
  for (const event of events) if (event.kind !== 'news') board.apply(event);
  const alive = [...board.listings()].filter(({ status }) => status !== 'settled');
  return alive.map(({ market, status, book }) => ({ market, status, depth: book.depth() }));
}

test('a seed always gives the same markets, and another seed gives others', async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => eventsUntil(startMs + HOUR, { seed })),
  );
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test.each([1, 2, 3])('seed %d keeps 6 to 10 sound, deep and calm books open for a day', async (seed) => {
  const events = await eventsUntil(startMs + 24 * HOUR, { seed });
  const board = new MarketBoard();
  const seen = { faults: [], openCounts: new Set(), depths: new Set(), spreads: new Set(), moves: 0 };
  const bids = new Map();
  for (const [index, event] of events.entries()) {
    const listing = event.kind === 'news' ? board.get(event.item.marketIds[0]) : board.apply(event);
    if (!listing || event.atMs < (events[index - 1]?.atMs ?? startMs)) seen.faults.push(event);
    if (event.kind === 'settled') board.forget(event.marketId);
    if (events[index + 1]?.atMs === event.atMs) continue;
    const { book } = listing;
    seen.openCounts.add([...board.listings()].filter(({ status }) => status === 'open').length);
    seen.depths.add(book.levels('bid').length).add(book.levels('ask').length);
    seen.spreads.add(book.ask - book.bid);
    if (book.fault || book.sampled || book.sizeAt('ask', book.ask) < 700 * ONE) seen.faults.push(event);
    if ((bids.get(listing) ?? book.bid) !== book.bid) seen.moves++;
    bids.set(listing, book.bid);
  }
  expect(seen).toMatchObject({ faults: [], depths: new Set([8]), spreads: new Set([CENT]) });
  expect([...seen.openCounts].filter((count) => count < 6 || count > 10)).toEqual([]);
  expect((24 * 60) / seen.moves).toBeGreaterThan(1.8);
  expect((24 * 60) / seen.moves).toBeLessThan(2.5);
});

test('markets are labelled as made up, and none repeats in a day', async () => {
  const events = await eventsUntil(startMs + 24 * HOUR);
  const markets = events.filter(({ kind }) => kind === 'listed').map(({ market }) => market);
  for (const market of markets) {
    expect(market.id).toMatch(new RegExp(`^${market.venue}:PRACTICE-[A-Z]+-\\d+$`));
    expect(market.rules).toContain('generated practice market');
  }
  expect(new Set(markets.map(({ title }) => title)).size).toBe(markets.length);
  const sources = events.filter(({ kind }) => kind === 'settled').map(({ source }) => source);
  expect(new Set(sources)).toEqual(new Set(['generated']));
  expect(JSON.stringify(events.filter(({ item, market }) => item ?? market))).not.toContain('@');
});

test('a resumed feed rebuilds the same books and goes on identically', async () => {
  const whole = await eventsUntil(startMs + 12 * HOUR);
  const lastSettlement = whole.findLast(({ kind, atMs }) => kind === 'settled' && atMs < startMs + 9 * HOUR);
  const moments = [-HOUR, 0, 7 * MINUTE, 4 * HOUR, 8 * HOUR - 2 * MINUTE].map((ms) => startMs + ms);
  for (const resumeAtMs of [...moments, lastSettlement.atMs - 1, lastSettlement.atMs]) {
    const resumed = await eventsUntil(startMs + 12 * HOUR, { resumeAtMs });
    const before = (events) => events.filter(({ atMs }) => atMs <= resumeAtMs);
    const after = (events) => JSON.stringify(events.filter(({ atMs }) => atMs > resumeAtMs));
    expect(openBooks(before(resumed))).toEqual(openBooks(before(whole)));
    expect(after(resumed) === after(whole), `resumed at ${resumeAtMs}`).toBe(true);
  }
});

test('resuming after a century replays only the markets still alive', async () => {
  const resumeAtMs = startMs + 100 * 365 * 24 * HOUR + 1;
  const replayed = await eventsUntil(resumeAtMs, { resumeAtMs });
  expect(replayed.length).toBeLessThan(5_000);
  expect(openBooks(replayed).length).toBeGreaterThanOrEqual(6);
});

test.each([
  ['background', 0],
  ['mild', 1],
  ['strong', 2],
])('%s markets settle as often as their hidden probability says', (_name, index) => {
  let [wins, expected, variance] = [0, 0, 0];
  for (let cycle = 0; cycle < 500; cycle++) {
    const episode = episodesOf(5, startMs, cycle)[index];
    const { favoured, hiddenProbability } = episode.plot;
    wins += mirrorPrice(favoured, eventsOf(episode, startMs).at(-1).payout) / ONE;
    expected += hiddenProbability;
    variance += hiddenProbability * (1 - hiddenProbability);
  }
  expect(Math.abs(wins - expected)).toBeLessThan(3 * Math.sqrt(variance));
});

test.each(['seed', 'startMs', 'resumeAtMs'])('a %s that is not a whole number is refused', (name) => {
  expect(() => practiceFeed({ seed: 1, startMs, [name]: NaN })).toThrow(`whole number as ${name}`);
});
