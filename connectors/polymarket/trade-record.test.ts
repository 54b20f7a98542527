import { expect, test } from 'vitest';
import { marketWithDefaults } from '#markets/market.ts';
import { fillsOf } from './trade-record.ts';

test('the legs of one order in one trade are one fill, so that none is taken for a repeat', () => {
  const leg = (order_id: string, matched_amount: string) => ({
    ...{ order_id, matched_amount },
    ...{ maker_address: '0xAB', asset_id: '2', side: 'BUY', price: '0.48' },
  });
  const trade = {
    ...{ id: 't', status: 'CONFIRMED', trader_side: 'MAKER', match_time: '1780000000' },
    ...{ asset_id: '1', side: 'BUY', maker_orders: [leg('0xa', '14'), leg('0xb', '5'), leg('0xa', '4')] },
  };
  const market = marketWithDefaults('polymarket:0x1', 'polymarket', {});
  expect(fillsOf(trade, market, { yes: '1', no: '2' }, '0xab')).toMatchObject([
    { key: 't:0xa', outcome: 'no', price: 480_000, size: 18e6 },
    { key: 't:0xb', outcome: 'no', price: 480_000, size: 5e6 },
  ]);
});
