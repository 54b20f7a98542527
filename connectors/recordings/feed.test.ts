import { readdirSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { delta, opening, START_MS } from '../kalshi/frames.fixtures.ts';
import { inspectRecordings, loadRecordings, openRecordings } from './index.ts';
import { eventsIn, fileWith, folderWith } from './recordings.fixtures.ts';

const tape = (ticker, ...seconds) => [
  opening(ticker),
  ...seconds.map((at) => delta(ticker, at, 'yes', '0.40', '1')),
];
const story = (events) =>
  events.map(({ kind, marketId, atMs }) => `${kind} ${marketId.split(':')[1]} ${(atMs - START_MS) / 1000}`);
const storyOf = async (files) => story(await eventsIn(folderWith(files)));

describe('merging', () => {
  test('tapes merge by time, each market listed first, and a time that steps back is held', async () => {
    expect(await storyOf({ a: tape('A', 1, 5, 4), b: tape('B', 3) })).toEqual([
      ...['listed A 1', 'snapshot A 1', 'delta A 1'],
      ...['listed B 3', 'snapshot B 3', 'delta B 3'],
      ...['delta A 5', 'delta A 5'],
    ]);
  });

  test('an untimed snapshot is never shown before it was taken', async () => {
    const events = await storyOf({ a: [...tape('A', 1), ...tape('A', 900), opening('A')] });
    expect(events.slice(3)).toEqual(['snapshot A 900', 'delta A 900', 'snapshot A 900']);
  });

  test("the time of receipt comes before the venue's", async () => {
    const received = tape('A', 1).map((frame, index) => ({ recv_ms: START_MS + 7000 + index * 1000, frame }));
    expect(await storyOf({ a: received })).toEqual(['listed A 7', 'snapshot A 7', 'delta A 8']);
  });

  test('any tapes give the stable sort of their messages, in whatever order they are named', async () => {
    const seconds = fc.array(fc.nat(50), { minLength: 1, maxLength: 700, size: 'max' });
    await fc.assert(
      fc.property(fc.array(seconds, { minLength: 1, maxLength: 7 }), async (lists) => {
        const sorted = lists.map((list) => list.toSorted((a, b) => a - b));
        const folder = folderWith(Object.fromEntries(sorted.map((list, n) => [n, tape(`M${n}`, ...list)])));
        const events = await eventsIn(...sorted.map((_, n) => path.join(folder, String(n))).toReversed());
        const expected = sorted.flatMap((list, n) => list.map((at) => [at, n])).sort((a, b) => a[0] - b[0]);
        expect(story(events.filter(({ kind }) => kind === 'delta'))).toEqual(
          expected.map(([at, n]) => `delta M${n} ${at}`),
        );
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  test('a feed can be read twice, and leaving it early closes its files', async () => {
    const long = Array.from({ length: 2_000 }, (_, second) => second);
    const feed = openRecordings([folderWith({ a: tape('A', ...long), b: tape('B', ...long) })]);
    expect(await Array.fromAsync(feed)).toEqual(await Array.fromAsync(feed));
    const openFiles = () => readdirSync('/dev/fd').length;
    const before = openFiles();
    for await (const events of feed) {
      expect([events[0].kind, openFiles() > before]).toEqual(['listed', true]);
      break;
    }
    expect(openFiles()).toBe(before);
  });

  test('loaded recordings give the same feed each time, tell its progress, and free their files', async () => {
    const seconds = Array.from({ length: 3_000 }, (_, second) => second);
    const rows = seconds.map((second) => `${START_MS + ((second * 7) % 3_000) * 1000},B,0.4,0.5,yes\n`);
    const folder = folderWith({ a: tape('A', ...seconds), b: `ts,ticker,bid,ask,y\n${rows.join('')}` });
    const [expected, before] = [await eventsIn(folder), readdirSync('/dev/fd').length];
    {
      using loaded = await loadRecordings([folder]);
      for (let pass = 0; pass < 2; pass++) {
        const shares = [];
        const events = await Array.fromAsync(loaded.open({ onProgress: (share) => shares.push(share) }));
        expect(story(events.flat())).toEqual(story(expected));
        expect(shares).toEqual(shares.toSorted((a, b) => a - b));
        expect([shares[0] < 0.9, shares.at(-1)]).toEqual([true, 1]);
      }
    }
    expect(readdirSync('/dev/fd')).toHaveLength(before);
  });

  test('two copies of a tape are refused, since their changes would count twice', async () => {
    await expect(storyOf({ a: tape('A', 1, 2), b: tape('A', 1, 2) })).rejects.toThrow(
      /both hold kalshi:A at 2026/,
    );
  });

  test('a book lapses a minute after its tape, if others go on that long', async () => {
    const gaps = async (files) => (await storyOf(files)).filter((line) => line.startsWith('gap'));
    expect(await gaps({ a: tape('A', 1), b: tape('B', 1, 500) })).toEqual(['gap A 61']);
    expect(await gaps({ a: tape('A', 1), b: tape('B', 1, 61) })).toEqual([]);
    expect(await gaps({ a: tape('A', 1), b: tape('A', 30, 500) })).toEqual([]);
  });

  test('a tape without any time cannot be replayed', async () => {
    await expect(eventsIn(fileWith([opening('A')]))).rejects.toThrow('none of its messages has a time');
  });
});

describe('markets.csv', () => {
  test.each([
    ['result', 'yes', 1e6, 'recorded'],
    ['result_official', '0.5', 500_000, 'official'],
    ['result_inferred', 'Down', 0, 'inferred'],
    ['Result (model-labelled)', 'NO', 0, 'model-labelled'],
  ])("%s %s settles at the tape's end", async (column, cell, payout, source) => {
    const folder = folderWith({
      a: tape('A', 1, 2),
      'markets.csv.gz': gzipSync(`ticker,${column}\nA,${cell}\n`),
    });
    const last = (await eventsIn(path.join(folder, 'a'))).at(-1);
    expect(last).toEqual({ kind: 'settled', atMs: START_MS + 2000, marketId: 'kalshi:A', payout, source });
  });

  test.each([
    ['found by reading ahead', 'ticker,result\nA,yes\nB,no\nC,no\nD,no\n'],
    ['named in the file column', 'ticker,file,result\nA,a,yes\nA,c,\nB,b,no\nC,c,no\nD,d,no\n'],
  ])('a market settles with the last of its tapes, %s', async (_, catalog) => {
    const files = {
      a: tape('A', 1),
      b: tape('B', 2),
      c: [...tape('C', 3), ...tape('A', 4)],
      'markets.csv': catalog,
    };
    const settled = (await storyOf(files)).filter((line) => line.startsWith('settled'));
    expect(settled).toEqual(['settled B 2', 'settled A 4', 'settled C 4']);
  });

  test('it gives terms, and only it can make markets exclusive', async () => {
    const catalog = 'ticker;title;event_ticker;exclusive;result\nA;Rain?;SKY;TRUE;scalar\nB;;SKY;;\n';
    const events = await eventsIn(folderWith({ a: tape('A', 1), b: tape('B', 2), 'markets.csv': catalog }));
    expect(events.filter(({ kind }) => kind === 'listed' || kind === 'settled')).toMatchObject([
      { market: { title: 'Rain?', eventId: 'SKY', exclusive: true } },
      { market: { title: 'B', eventId: 'SKY', exclusive: false } },
    ]);
  });

  test.each([
    ['ticker,result\nA,maybe\n', 'markets.csv, line 2: result is "maybe"'],
    ['ticker,result\nA,yes\nA,no\n', 'line 3: kalshi:A already has another result'],
    ['condition_id,yes_token\n0xab,5.2378E+76\n', 'line 2: yes_token is "5.2378E+76"'],
    ['ticker,result\n,yes\n', 'line 2: the row names no market'],
  ])('%j is refused', async (catalog, problem) => {
    await expect(storyOf({ a: tape('A', 1), 'markets.csv': catalog })).rejects.toThrow(problem);
  });
});

describe('inspecting', () => {
  test('a folder stands for the recordings directly in it', async () => {
    const folder = folderWith({
      'b.ndjson': tape('B', 1),
      'a.log': tape('A', 1),
      'markets.csv': 'ticker,result\nA,yes\n',
      'expected.json': '{\n "a": 1\n}\n',
      'notes.csv': 'time,market,bid,wanted\n',
      '.hidden': tape('H', 1),
      'older/c.ndjson': tape('C', 1),
    });
    const within = (name) => path.join(folder, name);
    expect(
      await inspectRecordings([path.relative('.', folder), within('a.log'), within('markets.csv')]),
    ).toEqual({
      files: [within('a.log'), within('b.ndjson')],
      pairs: [],
      series: [],
      warnings: [expect.stringMatching(/notes.csv is not read: the header on line 1 has no ask column/)],
    });
  });

  test.each([
    ['', 'it is empty'],
    ['\n \n', 'it is empty'],
    ['time,market,bid,ask\n', 'it is empty'],
    ['Dear diary\n', 'its format is unknown'],
    ['{\n"type": "orderbook_snapshot"\n}', 'JSON spread over many lines'],
    ['{"recv_ms":NaN}\n', 'its first line is not valid JSON'],
    ['PK\x03\x04', 'Save it as CSV'],
    [[opening('A'), { event_type: 'book', market: '0xab' }], 'it mixes two kinds of recording'],
    [tape('A', 1).slice(1), 'line 1: there is no opening snapshot of kalshi:A'],
    ['ts_ms,price,size,side,event_type,token\n', 'it has no opening snapshot'],
    [[{ type: 'ticker', msg: { ts: START_MS } }], 'it has no opening snapshot'],
  ])('a file that cannot be used is refused with the cause (%#)', async (content, problem) => {
    await expect(inspectRecordings([fileWith(content)])).rejects.toMatchObject({
      name: 'Refusal',
      message: expect.stringContaining(problem),
    });
  });

  test('so is a path with no recording', async () => {
    const folder = folderWith({ 'markets.csv': 'ticker,result\n' });
    await expect(inspectRecordings([folder])).rejects.toThrow('no recording directly in this folder');
    await expect(inspectRecordings([path.join(folder, 'gone')])).rejects.toThrow(
      'gone: there is no such file',
    );
    await expect(inspectRecordings([])).rejects.toThrow('No recording was given');
  });
});
