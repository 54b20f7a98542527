import path from 'node:path';
import { expect, test } from 'vitest';
import { booksIn, eventsIn, fileWith, folderWith } from '../recordings.fixtures.ts';

const AT_MS = 1788264000000;
const sample = { kind: 'snapshot', bids: [[400_000, 10e6]], asks: [[450_000, 20e6]], sampled: true };

test('a table of levels takes its id and result from markets.csv, and a repeated trade counts once', async () => {
  const header = 'ts_ms,bid_px_up_1,bid_sz_up_1,ask_px_up_1,ask_sz_up_1,bid_px_up_2,bid_sz_up_2';
  const rows = ['0.5,1,BUY', '0.6,3,BUY', '0.6,3,BUY'].map(
    (trade, n) => `${AT_MS + n},0.4,10,0.45,20,,,${trade}`,
  );
  const table = [`${header},last_trade_px_down,last_trade_sz_down,last_trade_side_down`, ...rows].join('\n');
  const folder = folderWith({
    'eth.csv': table,
    'markets.csv': 'file,condition_id,result\neth.csv,0xab,Up\n',
  });
  expect(await eventsIn(folder)).toMatchObject([
    { kind: 'listed', marketId: 'polymarket:0xab' },
    sample,
    { kind: 'trade', price: 400_000, size: 3e6, restingSide: 'bid' },
    sample,
    sample,
    { kind: 'settled', payout: 1e6 },
  ]);
  expect(await booksIn(fileWith(table, 'eth.csv'))).toEqual({ 'polymarket:eth': '10@0.40 | 20@0.45' });
});

test('a log names its market, its close and its result', async () => {
  const lines = [
    { type: 'slot', action: 'start', slug: 'eth-5m', endTime: AT_MS + 300_000 },
    { type: 'orderbook_snapshot', up: null, down: null },
    { type: 'orderbook_snapshot', up: { bids: [[0.4, 10]], asks: [[0.45, 20]] }, down: null },
    { type: 'resolution', direction: 'DOWN' },
  ];
  expect(await eventsIn(fileWith(lines.map((line) => ({ ts: AT_MS, ...line }))))).toMatchObject([
    { market: { id: 'polymarket:eth-5m', closeAtMs: AT_MS + 300_000 } },
    sample,
    { kind: 'settled', payout: 0, source: 'recorded' },
  ]);
});

test("files of each token make one market, with Down's books only where Up's are absent", async () => {
  const local_timestamp = String(AT_MS);
  const bookLine = (bid, ask) => [{ local_timestamp, bids: [bid], asks: [ask] }];
  const folder = folderWith({
    'eth-up-orderbooks.jsonl': bookLine({ price: '0.4', size: '10' }, { price: '0.45', size: '20' }),
    'eth-down-orderbooks.jsonl': bookLine({ price: '0.55', size: '20' }, { price: '0.6', size: '10' }),
    'eth-down-trades.jsonl': [{ local_timestamp: String(AT_MS + 1), price: '0.55', size: '2', side: 'sell' }],
  });
  const listed = { kind: 'listed', marketId: 'polymarket:eth' };
  expect(await eventsIn(folder)).toMatchObject([listed, sample, { price: 450_000, restingSide: 'ask' }]);
  expect(await eventsIn(path.join(folder, 'eth-down-orderbooks.jsonl'))).toMatchObject([listed, sample]);
  await expect(eventsIn(path.join(folder, 'eth-down-trades.jsonl'))).rejects.toThrow('it holds only trades');
  await expect(eventsIn(fileWith([{ local_timestamp, bids: [] }]))).rejects.toThrow('which market and token');
});
