import { describe, expect, test } from 'vitest';
import { Session, units } from './venue.fixtures.ts';
import { PaperVenue } from './venue.ts';

// The book opens with bids of 100 at 0.48 and 50 at 0.45, and asks of 100 at 0.50 and 50 at 0.53.

function resting(text = 'rest buy 30 yes 0.48', options = {}) {
  const session = new Session(options);
  session.send('a', text);
  return session;
}

describe('the queue', () => {
  test.each([
    ['rest buy 30 yes 0.48', '0.48', 'bid', '0.48'],
    ['rest sell 30 no 0.52', '0.48', 'bid', '0.52'],
    ['rest sell 30 yes 0.50', '0.50', 'ask', '0.50'],
    ['post-only buy 30 no 0.50', '0.50', 'ask', '0.50'],
  ])('%s waits for all that was there before it', (text, yesPrice, side, price) => {
    const session = resting(text);
    expect(session.trade(`100@${yesPrice}`, side)).toEqual([]);
    expect(session.trade(`10@${yesPrice}`, side)).toEqual([`a maker 10@${price}`]);
    expect(session.trade(`500@${yesPrice}`, side)).toEqual([`a maker 20@${price}`]);
    expect(session.venue.nextDueMs).toBe(Infinity);
  });

  test.each([
    ['20@0.47', 'bid', ['a maker 20@0.48']],
    ['20@0.47', undefined, ['a maker 20@0.48']],
    ['500@0.48', undefined, []],
    ['500@0.48', 'ask', []],
    ['500@0.49', 'bid', []],
    ['100.019@0.48', 'bid', ['a maker 0.01@0.48']],
  ])('a trade of %s on side %s gives %j', (trade, side, reports) => {
    expect(resting().trade(trade, side)).toEqual(reports);
  });

  test('a level that shrinks before its trade is reported is not counted twice', () => {
    const session = resting();
    session.level('bid', '0@0.48');
    expect(session.trade('100@0.48', 'bid')).toEqual([]);
  });

  test('our orders share one trade, by price and then by age', () => {
    const session = resting();
    session.send('b', 'rest buy 30 yes 0.48');
    session.send('c', 'rest buy 5 yes 0.49');
    expect(session.trade('145@0.48', 'bid')).toEqual([
      'c maker 5@0.49',
      'a maker 30@0.48',
      'b maker 10@0.48',
    ]);
  });
});

describe('a book that moves through a resting order', () => {
  test('fills it at its own price, once for each contract', () => {
    const session = resting();
    expect(session.book('9@0.40', '10@0.44')).toEqual(['a maker 10@0.48']);
    expect(session.book('9@0.40', '10@0.44')).toEqual([]);
    expect(session.trade('10@0.44')).toEqual([]);
    expect(session.fills).toMatchObject([{ fee: 0 }]);
  });

  test('does not while the book is locked at its price, crossed or paused', () => {
    const session = resting();
    expect([session.level('ask', '10@0.48'), session.level('ask', '10@0.47')]).toEqual([[], []]);
    session.feed({ kind: 'status', status: 'paused' });
    expect(session.book('', '10@0.44')).toEqual([]);
    expect(session.feed({ kind: 'status', status: 'open' })).toEqual(['a maker 10@0.48']);
  });

  test('the rest of an order does not take again what it took on arrival', () => {
    const session = resting('rest buy 130 yes 0.50');
    expect(session.level('bid', '7@0.40')).toEqual([]);
    expect(session.level('ask', '110@0.50')).toEqual(['a maker 10@0.50']);
  });
});

describe('endings', () => {
  test('an order expires on time, with no event', () => {
    const session = resting();
    expect(session.venue.nextDueMs).toBe(3_600_000);
    expect([session.wait(3_600_000 - 251), session.wait(1)]).toEqual([[], ['a expired']]);
  });

  test('a cancel takes the latency, and a fill can get in first', () => {
    const session = resting();
    expect(session.venue.cancel('a', session.nowMs)).toBe(true);
    expect([session.venue.nextDueMs, session.wait(249)]).toEqual([500, []]);
    expect(session.trade('10@0.45', 'bid')).toEqual(['a maker 10@0.48']);
    expect(session.wait(1)).toEqual(['a cancelled']);
    expect(session.venue.cancel('a', session.nowMs)).toBe(false);
  });

  test('a cancel cannot overtake its order, and reports come in time order', () => {
    const session = new Session();
    session.submit('a', 'rest buy 10 yes 0.40');
    session.submit('b', 'rest buy 120 yes 0.50');
    session.venue.cancel('b', 0);
    expect(session.wait(4_000_000)).toEqual([
      'a accepted',
      'b accepted',
      'b taker 100@0.50',
      'b cancelled',
      'a expired',
    ]);
  });

  // prettier-ignore
  test.each([
    ['the market closed', (session) => session.feed({ kind: 'status', status: 'closed' })],
    ['the market closed', (session) => [...session.list({ closeAtMs: 300 }), ...session.wait(50)]],
    ['the market closed', (session) => session.list({ closeAtMs: 0 })],
    ['the market settled', (session) => session.feed({ kind: 'settled', payout: 0 })],
    ['the recording ended', (session) => session.read(session.venue.endAll(250, 'the recording ended'))],
  ])('resting and travelling orders end when %s', (reason, end) => {
    const session = resting();
    session.submit('b', 'ioc buy 10 yes 0.50');
    expect(end(session)).toEqual(['a cancelled', 'b cancelled']);
    expect([session.reports.at(-1).reason, session.venue.nextDueMs]).toEqual([reason, Infinity]);
  });
});

describe('after a restart', () => {
  const progress = { filled: units(20), fillCount: 2 };

  test('an order waits for a book, joins the back of the queue, and carries on its fills', () => {
    const session = new Session();
    session.feed({ kind: 'gap', reason: 'restarted' });
    expect(session.send('a', 'rest buy 30 yes 0.48', progress)).toEqual(['a accepted']);
    session.book('60@0.48', '100@0.50');
    expect(session.trade('60@0.48', 'bid')).toEqual([]);
    session.trade('99@0.48', 'bid');
    expect(session.fills).toMatchObject([{ sequence: 3, size: units(10) }]);
  });

  test('an order that cannot go back is cancelled, since an open order cannot be rejected', () => {
    expect(new Session().send('a', 'post-only buy 30 yes 0.50', progress)).toEqual(['a cancelled']);
  });
});

test("a caller's mistakes throw", () => {
  const session = resting();
  expect(() => session.submit('a', 'ioc buy 1 yes 0.50')).toThrow('already at the paper venue');
  expect(() => session.submit('b', 'ioc buy 0 yes 0.50')).toThrow('nothing left to fill');
  expect(() => new PaperVenue(session.board, { latencyMs: -1 })).toThrow('Latency');
});
