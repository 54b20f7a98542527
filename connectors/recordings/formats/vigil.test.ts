import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { booksAfter, inspectRecordings } from '../index.ts';
import { booksIn, eventsIn, fileWith, folderWith } from '../recordings.fixtures.ts';
import { headerLine } from '../vigil/header.ts';
import { endLine, eventLine } from '../vigil/lines.ts';

const T0 = Date.parse('2026-03-14T12:00:00Z');
const marketId = 'kalshi:RAIN';
const market = marketWithDefaults(marketId, 'kalshi', {
  title: 'Rain at "noon", in Zürich?',
  eventId: 'kalshi:WEATHER',
  exclusive: true,
  category: 'Weather',
  rules: 'One drop counts.\n\nSnow does not.',
  closeAtMs: Date.parse('2100-01-01T00:00:00Z'),
  shard: 2,
  grid: [
    { start: 0, end: 100_000, step: 1_000 },
    { start: 100_000, end: ONE, step: 10_000 },
  ],
  minSize: ONE,
  fees: { formula: 'kalshi', takerRate: 35_000, makerRate: 8_750, cashStep: 100 },
});
const at = (second, fields) => ({ atMs: T0 + second * 1_000, marketId, ...fields });
const listed = at(0, { kind: 'listed', market });
const snapshot = (second, sampled = false) =>
  at(second, { kind: 'snapshot', bids: [[400_000, 10 * ONE]], asks: [[450_000, 20 * ONE]], sampled });
const header = (second = 0, holds = 'live') => headerLine({ atMs: T0 + second * 1_000, holds });
const linesOf = (...events) => events.map(eventLine).join('');
const opening = header() + linesOf(listed, snapshot(0));

test('every kind of event, and every term, reads back as it was written', async () => {
  const fees = { formula: 'polymarket', takerRate: 0, exponent: 2 };
  const other = marketWithDefaults('polymarket:0xab', 'polymarket', { fees });
  const events = [
    listed,
    at(0, { kind: 'listed', marketId: other.id, market: other }),
    snapshot(1),
    at(2, { kind: 'delta', side: 'bid', price: 400_000, size: -2_500_000 }),
    at(2, { kind: 'level', side: 'ask', price: 460_000, size: 10_000 }),
    at(3, { kind: 'trade', price: 400_000, size: 2_500_000, restingSide: 'bid' }),
    at(4, { kind: 'gap', reason: 'the socket closed' }),
    snapshot(5, true),
    at(6, { kind: 'listed', market: { ...market, closeAtMs: T0 + 7_000 } }),
    at(7, { kind: 'status', status: 'closed' }),
    at(8, { kind: 'settled', payout: 250_000, source: 'official' }),
  ];
  expect(await eventsIn(fileWith(header() + linesOf(...events) + endLine(T0 + 9_000)))).toEqual(events);
});

test('any price and size is exact', async () => {
  const level = fc.tuple(fc.integer({ min: 1, max: ONE - 1 }), fc.integer({ min: 1, max: 9e15 }));
  const file = fileWith('');
  const property = fc.property(fc.array(level), fc.array(level), async (bids, asks) => {
    const event = { ...snapshot(1), bids, asks };
    writeFileSync(file, opening + linesOf(event));
    expect((await eventsIn(file)).at(-1)).toEqual(event);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('a live recording that is cut at any byte of its last write keeps all before it', async () => {
  const deltas = [1, 2, 3].map((second) =>
    at(second, { kind: 'delta', side: 'bid', price: 400_000, size: ONE }),
  );
  const [whole, last] = [gzipSync(opening), gzipSync(linesOf(...deltas))];
  const file = fileWith('');
  for (let length = 1; length < last.length; length++) {
    writeFileSync(file, Buffer.concat([whole, last.subarray(0, length)]));
    const events = await eventsIn(file);
    expect(events).toEqual([listed, snapshot(0), ...deltas].slice(0, Math.max(2, events.length)));
  }
  expect((await inspectRecordings([file])).warnings).toEqual([
    expect.stringContaining('is cut off at line 7'),
  ]);
});

test('a download that is cut off is a bad copy', async () => {
  const file = fileWith(gzipSync(header(0, 'quotes') + linesOf(listed, snapshot(0, true))).subarray(0, -4));
  await expect(eventsIn(file)).rejects.toThrow('the gzip data is cut off');
});

test('a recorded gap hides that book alone, with a warning', async () => {
  const other = { ...snapshot(1), marketId: 'kalshi:SUN' };
  const file = fileWith(opening + linesOf(other, at(2, { kind: 'gap', reason: 'the socket closed' })));
  const { books, warnings } = await booksAfter([file]);
  expect([...books.keys()]).toEqual(['kalshi:SUN']);
  expect(warnings).toEqual([expect.stringContaining('line 5: the socket closed')]);
  expect(await booksIn(file, 3)).toEqual({ [marketId]: '10@0.40 | 20@0.45' });
});

test('the time between two recordings is a gap, whether they are polled, apart or joined', async () => {
  const a = header() + linesOf(listed, snapshot(0, true));
  const b = header(3_600) + linesOf({ ...listed, atMs: T0 + 3_600_000 }, snapshot(3_601, true));
  for (const place of [folderWith({ a, b }), fileWith(a + b)])
    expect((await eventsIn(place)).map(({ kind }) => kind)).toEqual([
      'listed',
      'snapshot',
      'gap',
      'snapshot',
    ]);
});

test('a recorder that died before any book does not spoil its folder', async () => {
  expect(await eventsIn(folderWith({ a: header(), b: opening }))).toEqual([listed, snapshot(0)]);
});

test.each([
  [
    '"version":1',
    '"version":2',
    'line 1: it is a recording of version 2, and this Vigil reads up to version 1',
  ],
  ['"version":1,', '', 'line 1: version is missing'],
  [header(), '', 'it lacks the first line of a Vigil recording'],
  ['"0.035"', '"-1"', 'line 2: takerRate is "-1", but should be a rate from 0 to 1'],
  ['"step":"0.001"', '"step":"0"', 'line 2: step is "0", but should be a step above 0'],
  ['"formula":"kalshi"', '"formula":"flat"', 'line 2: formula is "flat"'],
  ['"market":"kalshi:RAIN"', '"market":"RAIN"', 'line 2: market is "RAIN"'],
  ['"0.40"', '"1.40"', 'line 3: a price in bids is "1.40"'],
  ['"snapshot"', '"photo"', 'line 3: kind is "photo"'],
  ['"sampled":false}', '"sampled":false', 'line 3: "{'],
  [
    '12:00:00.000Z","kind":"snap',
    '11:00:00.000Z","kind":"snap',
    'line 3: its time, 2026-03-14T11:00:00.000Z, is before',
  ],
])('%j changed to %j is refused', async (from, to, message) => {
  await expect(inspectRecordings([fileWith(opening.replace(from, to))])).rejects.toThrow(message);
});
