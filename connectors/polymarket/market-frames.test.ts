import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { OrderBook } from '#markets/book.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { noBook, priceChanges, resolved, tickChange, trade, yesBook } from './frames.fixtures.ts';
import { announcementsOf, PolymarketFrameMapper } from './market-frames.ts';
import { TokenPairs } from './tokens.ts';

function eventsOf(frames, market = '0xab', pair = { yes: '11', no: '22' }) {
  const tokens = new TokenPairs();
  tokens.set(`polymarket:${market}`, pair);
  const mapper = new PolymarketFrameMapper((marketId, token) => tokens.outcomeOf(marketId, token));
  return frames.flatMap((frame) => mapper.map(frame, 1));
}

test("either token's book is the one YES book", () => {
  const yes = {
    kind: 'snapshot',
    marketId: 'polymarket:0xab',
    bids: [[400_000, 10e6]],
    asks: [[450_000, 20e6]],
  };
  expect(eventsOf([[yesBook, noBook]])).toMatchObject([yes, yes]);
});

const change = { side: 'SELL', price: '0.6', size: '3' };
const older = { event_type: 'price_change', market: '0xab', asset_id: '22' };
test.each([
  [
    'the current shape, sent for both tokens',
    priceChanges(['22', 'SELL', '0.6', '3'], ['11', 'BUY', '0.4', '3']),
  ],
  ['a list of changes for one token', [{ ...older, changes: [change] }]],
  ['a single change', { ...older, ...change }],
])('%s sets one level once', (_, frame) => {
  expect(eventsOf([frame])).toMatchObject([{ kind: 'level', side: 'bid', price: 400_000, size: 3e6 }]);
});

test.each([
  ['11', 'BUY', '0.45', 450_000, 'ask'],
  ['11', 'SELL', '0.4', 400_000, 'bid'],
  ['22', 'BUY', '0.6', 400_000, 'bid'],
  ['22', 'SELL', '0.55', 450_000, 'ask'],
])('on token %s a %s at %s trades at %d against the YES %s', (token, side, written, price, restingSide) => {
  expect(eventsOf([trade(token, side, written)])).toMatchObject([
    { kind: 'trade', price, size: 7e6, restingSide },
  ]);
});

test('a tick change gives new terms, and only a market that is followed resolves', () => {
  expect(eventsOf([resolved('22'), 'PONG', { event_type: 'invented_later' }])).toEqual([]);
  expect(eventsOf([tickChange('11', '0.01'), resolved('22')])).toMatchObject([
    { kind: 'terms', terms: { grid: [{ step: 10_000 }] } },
    { kind: 'settled', payout: 0, source: 'official' },
  ]);
});

test.each([
  [{ ...yesBook, asset_id: '33' }, 'token "33" is neither the YES nor the NO token'],
  [{ ...yesBook, asset_id: 11 }, 'asset_id is 11'],
  [{ ...yesBook, asks: undefined }, 'asks is missing'],
  [{ ...yesBook, event_type: undefined }, 'event_type is missing'],
  [priceChanges(['11', 'BUY', '0.4', '']), 'size is ""'],
  [tickChange('11', '0'), 'new_tick_size is "0"'],
])('a malformed frame never becomes a default (%#)', (frame, problem) => {
  expect(() => eventsOf([frame])).toThrow(problem);
});

describeNeeding(['shared'], 'captured frames', () => {
  const payload = (name) =>
    JSON.parse(readFileSync(sharedPath(`venues/polymarket/payloads/ws-market/${name}.json`), 'utf8'));
  const asYes = (frame, ...more) => eventsOf([frame, ...more], frame.market, { yes: frame.asset_id });
  const bookOf = (events) => {
    const book = new OrderBook();
    for (const event of events) if (event.kind !== 'terms') book.apply(event);
    return book;
  };

  test('a snapshot and its changes lead to the next snapshot, but for one level that was not captured', () => {
    const { snapshot, updates, oracle_snapshot } = payload('book-and-price-changes');
    const [rebuilt, next] = [bookOf(asYes(snapshot, ...updates)), bookOf(asYes(oracle_snapshot))];
    const captured = (book) => book.levels('bid').filter(([price]) => price !== 172_000);
    expect(rebuilt.levels('ask')).not.toEqual(bookOf(asYes(snapshot)).levels('ask'));
    expect([captured(rebuilt), rebuilt.levels('ask')]).toEqual([captured(next), next.levels('ask')]);
  });

  test('the 2024 book, a trade and a tick change', () => {
    const frame = payload('book-2024');
    const { bids, asks } = bookOf(asYes(frame)).depth();
    expect([bids.length, asks.length]).toEqual([frame.bids.length, frame.asks.length]);
    expect([bids[0][0], asks[0][0]]).toEqual(
      [frame.bids, frame.asks].map((side) => Math.round(side.at(-1).price * 1e6)),
    );
    expect(asYes(payload('last-trade-price'))).toMatchObject([
      { price: 491_000, size: 85.36e6, restingSide: 'bid' },
    ]);
    expect(asYes(payload('tick-size-change'))).toMatchObject([{ terms: { grid: [{ step: 1_000 }] } }]);
    expect(asYes(payload('best-bid-ask'))).toEqual([]);
  });

  test('an announced market resolves to its YES token', () => {
    const resolution = payload('market-resolved');
    const [{ tokens }] = announcementsOf(payload('new-market'));
    const frames = [{ ...yesBook, market: resolution.market, asset_id: tokens.no }, resolution];
    expect(eventsOf(frames, resolution.market, tokens).at(-1)).toMatchObject({
      kind: 'settled',
      payout: 1e6,
    });
  });
});
