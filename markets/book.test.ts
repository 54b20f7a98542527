import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_DEPTH, midOf, OrderBook } from './book.ts';

const at = { atMs: 1, marketId: 'kalshi:A' };
const snapshot = (bids, asks, sampled = false) => ({ ...at, kind: 'snapshot', bids, asks, sampled });
const change = (kind, side, price, size) => ({ ...at, kind, side, price, size });

function bookAfter(...events) {
  const book = new OrderBook();
  for (const event of events) book.apply(event);
  return book;
}

test('a book equals a plain table of sizes after any snapshots and changes', async () => {
  const [price, size] = [fc.integer({ min: 1, max: 12 }), fc.nat(5)];
  const side = fc.constantFrom('bid', 'ask');
  const levels = fc.uniqueArray(fc.tuple(price, size), { selector: ([levelPrice]) => levelPrice });
  const snapshots = fc.tuple(levels, levels).map((sides) => snapshot(...sides));
  const changes = fc
    .tuple(fc.constantFrom('level', 'delta'), side, price, size)
    .map((parts) => change(...parts));

  await fc.assert(
    fc.property(
      snapshots,
      fc.array(fc.oneof(changes, changes, snapshots), { size: 'medium' }),
      (first, rest) => {
        const book = new OrderBook();
        let table;
        for (const event of [first, ...rest]) {
          if (event.kind === 'snapshot') table = { bid: new Map(event.bids), ask: new Map(event.asks) };
          else {
            const before = table[event.side].get(event.price) ?? 0;
            table[event.side].set(event.price, event.size);
            book.apply(event.kind === 'delta' ? { ...event, size: event.size - before } : event);
            expect(book.sizeAt(event.side, event.price)).toBe(event.size);
          }
          if (event.kind === 'snapshot') book.apply(event);
        }
        const ascending = (name) =>
          [...table[name]].filter((level) => level[1] > 0).sort((a, b) => a[0] - b[0]);
        const [bids, asks] = [ascending('bid').toReversed(), ascending('ask')];
        expect(book.depth()).toEqual({ bids, asks });
        expect(book.depth(2)).toEqual({ bids: bids.slice(0, 2), asks: asks.slice(0, 2) });
        expect([book.bid, book.ask, book.fault]).toEqual([bids[0]?.[0], asks[0]?.[0], undefined]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

const opened = snapshot([[40, 5]], [[60, 5]]);

test.each([
  ['no snapshot', [], /no opening snapshot/],
  ['a gap', [opened, { ...at, kind: 'gap', reason: 'the socket closed' }], /the socket closed/],
  ['a level below zero', [opened, change('delta', 'bid', 40, -6)], /below zero/],
])('after %s a book is empty and ignores changes until the next snapshot', (_, events, fault) => {
  const book = bookAfter(...events, change('level', 'bid', 41, 1));
  expect(book.fault).toMatch(fault);
  expect(book.depth()).toEqual(EMPTY_DEPTH);
  book.apply(opened);
  expect([book.fault, book.bid, book.ask]).toEqual([undefined, 40, 60]);
});

test('a depth that was handed out does not change afterwards', () => {
  const book = bookAfter(opened);
  const depth = book.depth();
  book.apply(change('level', 'bid', 40, 9));
  expect([depth.bids, opened.bids]).toEqual([[[40, 5]], [[40, 5]]]);
});

test('a book is sampled when its latest snapshot was', () => {
  expect(bookAfter(opened, snapshot([], [], true)).sampled).toBe(true);
  expect(bookAfter(snapshot([], [], true), opened).sampled).toBe(false);
});

test.each([
  [40, 43, 41],
  [40, 40, 40],
  [41, 40, undefined],
  [undefined, 40, undefined],
  [40, undefined, undefined],
])('the mid of %s and %s is %s', (bid, ask, mid) => {
  expect(midOf(bid, ask)).toBe(mid);
});
