import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NOW_MS, termsOf, TestDesk, units } from '../desk.fixtures.ts';
import { defaultLimits, describeReason, reasonToJson, verdictToJson } from '../index.ts';
import { reasonCodes } from './sentences.ts';

const manual = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
const rows = manual
  .split('\n')
  .filter((line) => line.startsWith('| `'))
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );

const overLimit = { loss: units(1_250.5), limit: units(1_000) };
const overThreshold = { newRisk: units(60), recentRisk: units(150), limit: units(200) };
const figures = {
  VENUE_UNAVAILABLE: { reason: 'trading is paused' },
  SIZE_OUT_OF_RANGE: { sizeMax: units(1e9) },
  EXPIRY_PASSED: { expiresAtMs: NOW_MS },
  MARKET_NOT_OPEN: { status: 'paused' },
  MARKET_PAST_CLOSE: { closeAtMs: NOW_MS },
  BOOK_UNKNOWN: { fault: 'messages were lost' },
  BOOK_CROSSED: { bid: units(0.6), ask: units(0.5) },
  BOOK_SIDE_EMPTY: { side: 'ask' },
  PRICE_OFF_TICK: { price: units(0.505), tick: units(0.01) },
  SIZE_BELOW_MINIMUM: { size: units(1), sizeMin: units(5) },
  SIZE_OFF_STEP: { size: units(1.5), sizeStep: units(1) },
  INSUFFICIENT_CASH: { cashNeeded: units(5), cashFree: units(2) },
  INSUFFICIENT_HOLDINGS: { size: units(5), sizeFree: 0 },
  INSUFFICIENT_SHARD_CASH: { cashNeeded: units(5), cashFree: units(2) },
  PRICE_COLLAR: { price: units(0.9), best: units(0.5), collar: units(0.15) },
  SELF_TRADE: { price: units(0.5) },
  STRATEGY_PAUSED: { strategy: 'trend' },
  STRATEGY_IN_SHADOW: { strategy: 'trend' },
  BASKET_LEG: { size: units(100) },
  FORECAST_OLD: { seconds: 901, secondsMax: 900 },
  NEAR_CLOSE: { seconds: 59, secondsMin: 60 },
  DEPTH_SHARE: { size: units(301), sizeMax: units(300) },
  ORDER_RATE: { count: 300, countMax: 300 },
  TOO_MANY_PENDING: { count: 10, countMax: 10 },
  UNKNOWN_ORDER: { count: 2 },
  EVENT_NEW_RISK: overThreshold,
  DESK_NEW_RISK: overThreshold,
  DRAWDOWN: overLimit,
};
const exampleOf = (code) => ({ code, ...(code.endsWith('_LOSS') ? overLimit : figures[code]) });

test('the manual lists exactly the codes that exist, each with its fields', () => {
  const documented = rows.filter(([code]) => /^[A-Z_]+$/.test(code)).map(([code, fields]) => [code, fields]);
  const actual = reasonCodes.map((code) => [
    code,
    Object.keys(reasonToJson(exampleOf(code)))
      .slice(2)
      .join(', '),
  ]);
  expect(documented).toEqual(actual);
});

test('the manual gives the default limits', () => {
  const documented = rows.filter(([, share]) => share.endsWith('%'));
  const shares = documented.map(([name, share]) => [name, units(share.slice(0, -1)) / 100]);
  expect(Object.fromEntries(shares)).toEqual(defaultLimits);
});

test.each(reasonCodes)('%s reads as a sentence', (code) => {
  const sentence = describeReason(exampleOf(code));
  expect(sentence).toMatch(/^[A-Z].+\.$/);
  expect(sentence).not.toMatch(/undefined|NaN/);
});

test('amounts that differ by less than a cent are shown in full', () => {
  expect(describeReason({ code: 'ORDER_LOSS', loss: units(500.002), limit: units(500) })).toBe(
    'This order could lose $500.002, over the limit of $500.00.',
  );
});

test('a verdict in JSON has decimal strings and ISO times', () => {
  const desk = new TestDesk();
  desk.list('kalshi:A', { closeAtMs: NOW_MS });
  desk.fill('kalshi:A', 'buy 100 yes 0.40');
  expect(verdictToJson(desk.judge(termsOf('kalshi:A', 'buy 1201 yes 0.50')))).toEqual({
    status: 'denied',
    denials: [
      {
        code: 'MARKET_PAST_CLOSE',
        message: 'The market closed at 2026-03-18T12:00:00.000Z.',
        closeAt: '2026-03-18T12:00:00.000Z',
      },
      {
        code: 'ORDER_LOSS',
        message: 'This order could lose $600.50, over the limit of $500.00.',
        loss: '600.50',
        limit: '500.00',
      },
    ],
    approvalReasons: [],
    worstLoss: '600.50',
    newRisk: '600.50',
    unapprovedRisk: '0.00',
    reduces: false,
    limitUse: [
      { name: 'orderLoss', before: '0.00', after: '600.50', limit: '500.00' },
      { name: 'marketLoss', before: '40.00', after: '640.50', limit: '750.00' },
      { name: 'eventLoss', before: '40.00', after: '640.50', limit: '1000.00' },
      { name: 'venueLoss', before: '40.00', after: '640.50', limit: '4000.00' },
      { name: 'deskLoss', before: '40.00', after: '640.50', limit: '6000.00' },
    ],
  });
});
