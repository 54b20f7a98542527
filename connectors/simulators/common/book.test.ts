import { expect, test } from 'vitest';
import { changesBetween, depthOf, emptyBook, planMatches, quoteHouse, rest } from './book.ts';

function bookOf(...orders) {
  const book = emptyBook();
  for (const [id, side, price, remaining] of orders)
    rest(book, { id, owner: 'account', side, price, remaining });
  return book;
}

test.each([
  ['bid', 'ask', [52n, 51n, 51n, 53n], 52n],
  ['ask', 'bid', [48n, 49n, 49n, 47n], 48n],
])(
  'a taking %s meets the best price first, then the oldest, within its limit',
  (side, other, prices, limit) => {
    const book = bookOf(...prices.map((price, index) => [`o${index}`, other, price, 10n]));
    const met = (size) =>
      planMatches(book, side, limit, size).map((match) => `${match.maker.id}:${match.size}`);
    expect(met(15n)).toEqual(['o1:10', 'o2:5']);
    expect(met(99n)).toEqual(['o1:10', 'o2:10', 'o0:10']);
  },
);

test("the house's quotes replace its last ones and trade with what they cross", () => {
  const book = bookOf(['mine', 'bid', 50n, 10n]);
  quoteHouse(book, { bids: [[40n, 7n]], asks: [[60n, 7n]] });
  const before = depthOf(book);
  expect(quoteHouse(book, { bids: [], asks: [[45n, 25n]] })).toMatchObject([
    { maker: { id: 'mine' }, size: 10n },
  ]);
  expect(depthOf(book)).toEqual({ bids: [], asks: [[45n, 15n]] });
  expect(changesBetween(before, depthOf(book)).map(({ after }) => after)).toEqual([0n, 0n, 0n, 15n]);
});
