import type { Price } from '#base/money/index.ts';
import { OrderBook } from './book.ts';
import type { MarketEvent, NewsEvent } from './events.ts';
import type { Market, MarketStatus } from './market.ts';

export interface Listing {
  market: Market;
  status: MarketStatus;
  readonly book: OrderBook;
  lastTradePrice?: Price;
}

/** Every market of a feed as it now stands: the fold of its events. */
export class MarketBoard {
  readonly #listings = new Map<string, Listing>();

  get(marketId: string): Listing | undefined {
    return this.#listings.get(marketId);
  }

  listings(): Iterable<Listing> {
    return this.#listings.values();
  }

  /** Gives the listing that changed. An event of an unlisted or settled market changes nothing. */
  apply(event: Exclude<MarketEvent, NewsEvent>): Listing | undefined {
    let listing = this.#listings.get(event.marketId);
    if (!listing && event.kind === 'listed') {
      listing = { market: event.market, status: 'open', book: new OrderBook() };
      this.#listings.set(event.marketId, listing);
    }
    if (!listing || listing.status === 'settled') return undefined;

    if (event.kind === 'listed') listing.market = event.market;
    else if (event.kind === 'status') listing.status = event.status;
    else if (event.kind === 'settled') listing.status = 'settled';
    else if (event.kind === 'trade') listing.lastTradePrice = event.price;
    else listing.book.apply(event);
    return listing;
  }

  forget(marketId: string): void {
    this.#listings.delete(marketId);
  }
}
