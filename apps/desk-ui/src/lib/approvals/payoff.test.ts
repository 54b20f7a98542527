import { expect, test } from 'vitest';
import { priceMetBy } from '../orders/terms.ts';
import { isPastLimit, upsideOf, worstLossAfter } from './payoff.ts';

const depth = { bids: [['0.41', '5']], asks: [['0.43', '5']] };

test.for([
  ['buy', 'yes', 0.43, '0.42'],
  ['sell', 'yes', 0.41, '0.42'],
  ['buy', 'no', 0.59, '0.58'],
  ['sell', 'no', 0.57, '0.58'],
] as const)('to %s %s meets %d, which is past a limit of %s', ([side, outcome, met, limit]) => {
  const terms = { side, outcome, size: '1' };
  expect(priceMetBy(terms, depth)).toBe(met);
  expect(isPastLimit({ ...terms, price: limit }, met)).toBe(true);
  expect(isPastLimit({ ...terms, price: String(met) }, met)).toBe(false);
  expect(priceMetBy(terms, { bids: [], asks: [] })).toBeUndefined();
});

test.for([
  ['a purchase', 'buy', '26.50', { amount: 73.5, context: 'at 25¢, after fees' }],
  [
    'a purchase that partly closes the other outcome',
    'buy',
    '10',
    { amount: 75, context: 'at 25¢, before fees' },
  ],
  ['a sale', 'sell', '0', { amount: 25, context: 'before fees' }],
] as const)('the upside of %s', ([, side, worstLoss, upside]) => {
  expect(upsideOf({ side, outcome: 'yes', price: '0.25', size: '100' }, worstLoss)).toMatchObject(upside);
});

const kalshi = { formula: 'kalshi', takerRate: '0.07', makerRate: '0', cashStep: '0.01' } as const;
const polymarket = { formula: 'polymarket', takerRate: '0.05', exponent: 2 } as const;

test.for([
  ['buy', '100', '0.50', kalshi, '51.7500'],
  ['buy', '1', '0.50', kalshi, '0.5200'],
  ['buy', '100', '0.50', polymarket, '50.3125'],
  ['sell', '100', '0.50', kalshi, '300.0000'],
  ['buy', '', '0.50', kalshi, undefined],
  ['buy', '100', 'NaN', kalshi, undefined],
] as const)('changed to %s %s at %s, an order has its worst loss', ([side, size, price, fees, loss]) => {
  expect(worstLossAfter({ side, worstLoss: '300' }, { size, price }, fees)?.toFixed(4)).toBe(loss);
});
