import { describe, expect, test } from 'vitest';
import { delta, opening, snapshot, subscribed } from '../../kalshi/frames.fixtures.ts';
import {
  newMarket,
  noBook,
  priceChanges,
  resolved,
  tickChange,
  yesBook,
} from '../../polymarket/frames.fixtures.ts';
import { booksAfter, inspectRecordings } from '../index.ts';
import { booksIn, eventsIn, fileWith, folderWith, jsonLines } from '../recordings.fixtures.ts';

describe('Kalshi', () => {
  const thin = snapshot('A', [['0.40', '10']], [['0.45', '20']]);
  const bidding = delta('A', 1, 'yes', '0.40', '1');

  test('messages count from 1, with acknowledgements and without blank lines', async () => {
    const file = fileWith(jsonLines([subscribed, opening('A'), bidding]).replaceAll('\n', '\n\n'));
    expect(await booksIn(file, 1)).toEqual({});
    expect(await booksIn(file, 2)).toEqual({ 'kalshi:A': '10@0.40 | 20@0.45 1@0.99' });
    expect(await booksIn(file, 3)).toEqual({ 'kalshi:A': '11@0.40 | 20@0.45 1@0.99' });
    expect((await booksAfter([file], 4)).warnings).toEqual([expect.stringContaining('ends after message 3')]);
  });

  test.each([
    [
      'a deep book',
      [
        snapshot(
          'A',
          [['0.40', '10']],
          [
            ['0.45', '20'],
            ['0.99', '1'],
          ],
        ),
        bidding,
      ],
      '11@0.40 | 20@0.45 1@0.99',
    ],
    ['later changes', [thin, ...Array(5).fill(delta('A', 1, 'no', '0.90', '1'))], '10@0.40 | 20@0.45 5@0.90'],
    [
      'the command',
      [{ cmd: 'subscribe', params: { use_yes_price: true } }, thin, bidding],
      '11@0.40 | 20@0.45',
    ],
  ])('YES prices on the NO side are told by %s', async (_, frames, book) => {
    expect(await booksIn(fileWith(frames))).toEqual({ 'kalshi:A': book });
  });

  test('a book that is sound both ways is refused, unless its frames are of the older kind', async () => {
    await expect(booksIn(fileWith([thin, bidding]))).rejects.toThrow(
      /NO prices or in YES prices.*use_yes_price/,
    );
    const older = fileWith([thin, { ...bidding, msg: { ...bidding.msg, ts_ms: undefined } }]);
    expect(await booksIn(older)).toEqual({ 'kalshi:A': '11@0.40 | 20@0.55' });
    expect((await inspectRecordings([older])).warnings).toEqual([
      expect.stringContaining('is read in NO prices'),
    ]);
  });

  test('a flag that is stated wrongly is refused', async () => {
    const folder = folderWith({
      a: [opening('A'), bidding],
      'markets.csv': 'ticker,use_yes_price\nA,true\n',
    });
    await expect(booksIn(folder)).rejects.toThrow('line 1: this book is crossed with use_yes_price true');
  });

  test.each([
    [delta('A', 2, 'yes', '0.40', '-12'), 'line 3: the bid at 0.40 of kalshi:A goes below zero'],
    [delta('B', 2, 'yes', '0.40', '1'), 'line 3: there is no opening snapshot of kalshi:B'],
    [delta('A', 2, 'yes', 'forty', '1'), 'line 3: price_dollars is "forty"'],
  ])(
    'a fault is refused at its line, and the books before it can still be had (%#)',
    async (fault, problem) => {
      const file = fileWith([opening('A'), bidding, fault]);
      await expect(booksIn(file)).rejects.toThrow(`${file}, ${problem}`);
      await expect(inspectRecordings([file])).rejects.toThrow(problem);
      expect(await booksIn(file, 2)).toEqual({ 'kalshi:A': '11@0.40 | 20@0.45 1@0.99' });
    },
  );

  test('after lost messages a book is unknown until its next snapshot', async () => {
    const file = fileWith([
      subscribed,
      opening('A'),
      delta('A', 1, 'yes', '0.40', '-99', 7),
      opening('A', 8),
    ]);
    await expect(booksIn(file, 3)).rejects.toThrow('line 3: seq went from 1 to 7');
    expect(await booksIn(file)).toEqual({ 'kalshi:A': '10@0.40 | 20@0.45 1@0.99' });
  });
});

describe('Polymarket', () => {
  const catalog = 'condition_id,yes_token,no_token,result\n0xab,11,22,yes\n';

  test('both tokens make one book, and a heartbeat is a message', async () => {
    const change = JSON.stringify({
      recv_ms: 1788264001000,
      frame: JSON.stringify(priceChanges(['22', 'BUY', '0.55', '0'])),
    });
    const folder = folderWith({
      a: `${jsonLines([[noBook, yesBook]])}PONG\n${change}\n`,
      'markets.csv': catalog,
    });
    expect(await booksIn(folder, 2)).toEqual({ 'polymarket:0xab': '10@0.40 | 20@0.45' });
    expect(await booksIn(folder, 3)).toEqual({ 'polymarket:0xab': '10@0.40 |' });
  });

  test('an assumed YES token is flagged, holds across tapes, and takes no result from outside', async () => {
    const later = { ...yesBook, timestamp: '1788264001000' };
    const folder = folderWith({ a: [noBook], b: [later], 'markets.csv': 'condition_id,result\n0xab,yes\n' });
    const asNo = { kind: 'snapshot', bids: [[550_000, 20e6]] };
    expect(await eventsIn(folder)).toMatchObject([
      { market: { title: '0xab (YES token assumed)' } },
      asNo,
      asNo,
    ]);
    expect((await inspectRecordings([folder])).warnings).toEqual([expect.stringContaining('which token')]);
  });

  test("a tape can name its own YES token, tick and result, and that result is the market's only one", async () => {
    const frames = [
      newMarket(['22', '11'], ['No', 'Yes']),
      noBook,
      tickChange('11', '0.01'),
      tickChange('22', '0.01'),
    ];
    const folder = folderWith({
      a: [...frames, resolved('22'), yesBook],
      'markets.csv': 'condition_id,result\n0xab,yes\n',
    });
    expect(await eventsIn(folder)).toMatchObject([
      { kind: 'listed', market: { title: 'Rain?', grid: [{ step: 1_000 }] } },
      { kind: 'snapshot', bids: [[400_000, 10e6]] },
      { kind: 'listed', market: { title: 'Rain?', grid: [{ step: 10_000 }] } },
      { kind: 'settled', payout: 0, source: 'official' },
    ]);
  });

  test('changes without a book are refused', async () => {
    const file = fileWith([priceChanges(['11', 'BUY', '0.4', '1']), yesBook]);
    await expect(booksIn(file)).rejects.toThrow('line 1: there is no opening snapshot of polymarket:0xab');
  });
});
