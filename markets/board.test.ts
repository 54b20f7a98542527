import { expect, test } from 'vitest';
import { MarketBoard } from './board.ts';
import { marketWithDefaults } from './market.ts';

const marketId = 'kalshi:A';
const event = (kind, fields) => ({ kind, atMs: 1, marketId, ...fields });
const listed = (title) => event('listed', { market: marketWithDefaults(marketId, 'kalshi', { title }) });
const quote = (bid) => event('snapshot', { bids: [[bid, 5]], asks: [], sampled: false });

test('a market is ignored until it is listed, and again once it is forgotten', () => {
  const board = new MarketBoard();
  expect(board.apply(quote(40))).toBeUndefined();
  const listing = board.apply(listed('Rain'));
  expect([listing.status, listing.book.bid, [...board.listings()]]).toEqual(['open', undefined, [listing]]);
  board.forget(marketId);
  expect([board.apply(quote(40)), board.get(marketId)]).toEqual([undefined, undefined]);
});

test('new terms and trades leave the book and the status alone', () => {
  const board = new MarketBoard();
  const events = [listed('Rain'), quote(40), event('status', { status: 'paused' })];
  for (const next of [...events, event('trade', { price: 40, size: 5 }), listed('Snow')]) board.apply(next);
  const { market, status, book, lastTradePrice } = board.get(marketId);
  expect([market.title, status, book.sizeAt('bid', 40), lastTradePrice]).toEqual(['Snow', 'paused', 5, 40]);
});

test('a market settles once, and nothing reopens it', () => {
  const board = new MarketBoard();
  const settled = event('settled', { payout: 0, source: 'official' });
  board.apply(listed('Rain'));
  expect(board.apply(settled).status).toBe('settled');
  for (const late of [settled, listed('Snow'), quote(40), event('status', { status: 'open' })]) {
    expect(board.apply(late)).toBeUndefined();
  }
  expect(board.get(marketId)).toMatchObject({ status: 'settled', market: { title: 'Rain' } });
});
