import { depthOf, type Level } from '../../common/book.ts';
import type { ControlBook, ControlLevel, ControlMarket } from '../../common/control.ts';
import { decimal, decimalText } from '../../common/decimal.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { isOnGrid } from '../exchange/grids.ts';
import { isCombo, quote } from '../exchange/listings.ts';
import type { Listing } from '../exchange/state.ts';
import { contractsIn } from './accounts.ts';

const statuses = { active: 'open', inactive: 'paused', closed: 'closed', finalized: 'settled' } as const;

export function marketsOf(exchange: Exchange): ControlMarket[] {
  const levels = (side: readonly Level[]): ControlLevel[] =>
    side.map(([price, size]) => ({ price: decimalText(price), size: decimalText(size) }));
  return exchange.state.listings
    .filter((listing) => !isCombo(listing))
    .map(({ script, status, book }) => {
      const { bids, asks } = depthOf(book);
      return {
        marketId: `kalshi:${script.key}`,
        title: script.question,
        status: statuses[status],
        book: { bids: levels(bids), asks: levels(asks) },
      };
    });
}

export function setBook(exchange: Exchange, listing: Listing, book: ControlBook): void {
  const { key } = listing.script;
  if (listing.status !== 'active') throw new RangeError(`${key} is not open.`);
  const levels = (side: readonly ControlLevel[], bestFirst: number): Level[] =>
    side
      .map(({ price, size }): Level => {
        if (!isOnGrid(listing.grid, decimal(price)))
          throw new RangeError(`${price} is not on the grid of ${key}.`);
        return [decimal(price), contractsIn(size)];
      })
      .filter(([, size]) => size > 0n)
      .toSorted(([a], [b]) => bestFirst * Number(a - b));
  const [bids, asks] = [levels(book.bids, -1), levels(book.asks, 1)];
  if (bids[0] && asks[0] && bids[0][0] >= asks[0][0])
    throw new RangeError(`The book given for ${key} crosses itself.`);
  quote(exchange, listing, { bids, asks });
}
