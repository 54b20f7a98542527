import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { ONE, parseDecimal } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { booksAfter, inspectRecordings, openRecordings } from './index.ts';
import { booksIn, eventsIn, folderWith } from './recordings.fixtures.ts';

const tapes = (...parts) => sharedPath('data/tapes', ...parts);
const expectedIn = (folder) =>
  Object.entries(JSON.parse(readFileSync(tapes(folder, 'expected.json'), 'utf8')));
const catalogIn = (folder) => parse(readFileSync(tapes(folder, 'markets.csv')), { columns: true });
const exact = (levels) => levels.map((level) => level.map(parseDecimal));
const top = (levels) => levels.slice(0, 5);
const mirroredTop = (levels) => top(levels).map(([price, size]) => [ONE - price, size]);
const ofKind = (events, kind) => events.filter((event) => event.kind === kind);

describeNeeding(['shared'], 'real tapes', () => {
  const kalshiTapes = ['kalshi-ws', 'kalshi-ws-multi'].flatMap((folder) =>
    expectedIn(folder).map(([name, { checkpoints }]) => [name, folder, checkpoints]),
  );
  test.each(kalshiTapes)('%s equals every checkpoint', async (name, folder, checkpoints) => {
    expect(checkpoints).toHaveLength(4);
    for (const checkpoint of checkpoints) {
      const { books } = await booksAfter([tapes(folder, name)], checkpoint.after_message);
      const rebuilt = [...books].map(([id, { bids, asks }]) => [id, [top(bids), mirroredTop(asks)]]);
      const expected = Object.entries(checkpoint.books).map(([ticker, { yes_bids, no_bids }]) => [
        `kalshi:${ticker}`,
        [exact(yes_bids), exact(no_bids)],
      ]);
      expect(Object.fromEntries(rebuilt)).toEqual(Object.fromEntries(expected));
    }
  });

  test.each(expectedIn('polymarket-ws'))(
    '%s equals every checkpoint, for both tokens',
    async (name, expected) => {
      for (const [frameCount, byToken] of checkpointsOf(expected)) {
        const { books, warnings } = await booksAfter([tapes('polymarket-ws', name)], frameCount);
        const rebuilt = catalogIn('polymarket-ws').flatMap(({ condition_id, yes_token, no_token }) => {
          const { bids, asks } = books.get(`polymarket:${condition_id}`);
          return [
            [yes_token, [top(bids), top(asks)]],
            [no_token, [mirroredTop(asks), mirroredTop(bids)]],
          ];
        });
        const wanted = Object.entries(byToken).map(([token, { bids, asks }]) => [
          token,
          [exact(bids), exact(asks)],
        ]);
        expect(Object.fromEntries(rebuilt)).toEqual(Object.fromEntries(wanted));
        expect([books.size, warnings]).toEqual([16, []]);
      }
    },
  );

  test('the twelve Kalshi tapes replay as one feed, with every trade, last book and result', async () => {
    const board = new MarketBoard();
    const traded = new Map();
    const settlements = new Map();
    let [clockMs, misplaced] = [0, 0];
    for await (const events of openRecordings([tapes('kalshi-ws')])) {
      for (const event of events) {
        if (event.atMs < clockMs || !board.apply(event)) misplaced++;
        clockMs = event.atMs;
        if (event.kind === 'trade')
          traded.set(event.marketId, (traded.get(event.marketId) ?? 0) + event.size);
        if (event.kind === 'settled') settlements.set(event.marketId, event);
      }
    }
    expect([misplaced, settlements.size]).toEqual([0, 12]);
    for (const [name, expected] of expectedIn('kalshi-ws')) {
      const { ticker, event_ticker, result_inferred } = catalogIn('kalshi-ws').find(
        ({ file }) => file === name,
      );
      const { market, book } = board.get(`kalshi:${ticker}`);
      const { yes_bids, no_bids } = expected.final_books[ticker];
      expect([book.levels('bid', 5), mirroredTop(book.levels('ask'))]).toEqual([
        exact(yes_bids),
        exact(no_bids),
      ]);
      expect(market).toMatchObject({ eventId: event_ticker, exclusive: false });
      expect(traded.get(market.id)).toBe(parseDecimal(expected.traded_contracts));
      expect(settlements.get(market.id)).toMatchObject({
        atMs: Date.parse(expected.last_delta_ts),
        payout: result_inferred === 'yes' ? ONE : 0,
        source: 'inferred',
      });
    }
  });

  test('the election settles once, at the end of its second tape', async () => {
    const { files, warnings } = await inspectRecordings([tapes('polymarket-ws')]);
    expect([files.length, warnings]).toEqual([2, []]);
    const events = await eventsIn(...files);
    expect(events.slice(-16)).toEqual(ofKind(events, 'settled'));
    expect(new Set(events.slice(-16).map(({ source }) => source))).toEqual(new Set(['model-labelled']));
    const [winner, ...others] = events.filter(({ payout }) => payout === ONE);
    expect([others, ofKind(events, 'trade').length]).toEqual([[], 8]);
    expect(events.find(({ marketId }) => marketId === winner.marketId).market.title).toContain('Nawrocki');
  });

  test.each([
    'kalshi-ws/no-opening-snapshot/KXNBAGAME-26MAR14MILATL-MIL.ndjson.gz',
    'kalshi-ws/no-opening-snapshot/KXNBAGAME-26MAR14WASBOS-BOS.ndjson.gz',
    'polymarket-deltas',
  ])('%s is refused for having no opening snapshot', async (name) => {
    await expect(inspectRecordings([tapes(name)])).rejects.toThrow('no opening snapshot');
    await expect(booksAfter([tapes(name)])).rejects.toThrow('no opening snapshot');
    await expect(eventsIn(tapes(name))).rejects.toThrow('no opening snapshot');
  });

  test.each([
    ['polymarket-btc-15m', 3, 21_454, [0, 0, ONE]],
    // Of its 525 samples, the first is null and the last follows the resolution.
    ['polymarket-btc-5m', 1, 523, [ONE]],
    ['polymarket-full-depth', 2, 1_096 / 2, []],
  ])(
    '%s gives %d markets and %d sampled books, none crossed',
    async (folder, marketCount, bookCount, payouts) => {
      const events = await eventsIn(tapes(folder));
      const { books } = await booksAfter([tapes(folder)]);
      const samples = ofKind(events, 'snapshot');
      const isSound = ({ bids, asks, sampled }) =>
        sampled && bids.every(([bid]) => asks.every(([ask]) => bid < ask));
      expect([books.size, ofKind(events, 'listed').length]).toEqual([marketCount, marketCount]);
      expect(samples.filter(isSound)).toHaveLength(bookCount);
      expect(ofKind(events, 'settled').map(({ payout }) => payout)).toEqual(payouts);
    },
  );

  test.each([
    [false, '3@0.47 | 2@0.52'],
    [true, '3@0.47 | 1@0.52'],
  ])('a thin book captured with use_yes_price %s is refused until that is stated', async (flag, book) => {
    const capture = readFileSync(
      sharedPath(`venues/kalshi/payloads/demo/ws-book-use-yes-price-${flag}.jsonl`),
    );
    const ticker = /"market_ticker":"(.*?)"/.exec(capture)[1];
    await expect(booksIn(folderWith({ capture }))).rejects.toThrow('may be in NO prices or in YES prices');
    const folder = folderWith({ capture, 'markets.csv': `ticker,use_yes_price\n${ticker},${flag}\n` });
    expect(await booksIn(path.join(folder, 'capture'), 3)).toEqual({ [`kalshi:${ticker}`]: book });
  });
});

/** Each checkpoint, and then the end. */
function checkpointsOf({ checkpoints, final_books }) {
  return [
    ...checkpoints.map((checkpoint) => [checkpoint.after_frame, checkpoint.books]),
    [undefined, final_books],
  ];
}
