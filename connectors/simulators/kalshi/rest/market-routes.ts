import type { Route } from '../../common/routes.ts';
import { badParameter, rejection } from '../errors.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { isCombo } from '../exchange/listings.ts';
import type { Listing } from '../exchange/state.ts';
import { closeTimeMs, eventShape, ladders, marketShape, seriesShape } from '../shapes/markets.ts';
import type { Api } from './api.ts';
import type { Query } from './query.ts';

// Filters and replies use different words.
const filterWords = { active: 'open', inactive: 'paused', closed: 'closed', finalized: 'settled' } as const;

export type Shelf = 'live' | 'historical';

export function listingsOn({ state }: Exchange, shelf: Shelf): Listing[] {
  return state.listings.filter(
    ({ settlement }) =>
      (settlement !== undefined && settlement.atMs < state.cutoffMs) === (shelf === 'historical'),
  );
}

export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw rejection(404, 'not_found');
  return value;
}

export function listingOn(exchange: Exchange, shelf: Shelf, ticker: string | undefined): Listing {
  return found(listingsOn(exchange, shelf).find(({ script }) => script.key === ticker));
}

export function marketRoutes(api: Api): Route[] {
  const { exchange } = api;
  const { listings } = exchange.state;
  const marketsOf = ({ script }: Listing): Listing[] =>
    listingsOn(exchange, 'live').filter((each) => each.script.eventKey === script.eventKey);
  const book = (ticker: string | undefined, depth = 0): object => {
    // An unknown ticker has an empty book, not a 404.
    const { yes, no } = ladders(exchange.find(ticker), { depth });
    return { orderbook_fp: { yes_dollars: yes, no_dollars: no } };
  };
  return [
    api.open('/series', ({ query }) => ({
      series: firstOfEach(listings, 'seriesKey')
        .map(seriesShape)
        .filter(
          ({ category, tags }) =>
            query.allows('category', category) && tags.some((tag) => query.allows('tags', tag)),
        ),
    })),
    api.open('/series/fee_changes', () => ({ series_fee_change_arr: [] })),
    api.open('/series/:ticker', ({ request }) => ({
      series: seriesShape(found(listings.find(({ script }) => script.seriesKey === request.params.ticker))),
    })),
    api.open('/events', ({ query }) => {
      const status = query.choice('status', ['unopened', 'open', 'closed', 'settled']);
      const closes = query.window('close_ts');
      const wanted = (listing: Listing): boolean =>
        !isCombo(listing) &&
        query.allows('series_ticker', listing.script.seriesKey) &&
        query.allows('tickers', listing.script.eventKey) &&
        filterWords[listing.status] === (status ?? filterWords[listing.status]) &&
        closes(closeTimeMs(listing));
      const { rows, cursor } = query.page(firstOfEach(listings.filter(wanted), 'eventKey'), 200);
      const isNested = query.text('with_nested_markets') === 'true';
      return {
        events: rows.map((row) => ({
          ...eventShape(row),
          ...(isNested && { markets: marketsOf(row).map(marketShape) }),
        })),
        cursor,
      };
    }),
    api.open('/events/fee_changes', () => ({ event_fee_changes: [], cursor: '' })),
    api.open('/events/:ticker', ({ request, query }) => {
      const listing = found(listings.find(({ script }) => script.eventKey === request.params.ticker));
      const markets = marketsOf(listing).map(marketShape);
      return query.text('with_nested_markets') === 'true'
        ? { event: { ...eventShape(listing), markets }, markets: [] }
        : { event: eventShape(listing), markets };
    }),
    api.open('/markets/orderbooks', ({ query }) => {
      const tickers = query.list('tickers');
      if (tickers.length === 0 || tickers.length > 100)
        throw badParameter('tickers', 'must name 1 to 100 markets');
      return { orderbooks: tickers.map((ticker) => ({ ticker, ...book(ticker) })) };
    }),
    api.open('/markets/:ticker/orderbook', ({ request, query }) =>
      book(request.params.ticker, query.integer('depth', 0, 100)),
    ),
    ...(['live', 'historical'] as const).flatMap((shelf) => {
      const path = shelf === 'live' ? '/markets' : '/historical/markets';
      return [
        api.open(path, ({ query }) => marketsPage(listingsOn(exchange, shelf), query)),
        api.open(`${path}/:ticker`, ({ request }) => ({
          market: marketShape(listingOn(exchange, shelf, request.params.ticker)),
        })),
      ];
    }),
  ];
}

function firstOfEach(listings: readonly Listing[], key: 'seriesKey' | 'eventKey'): Listing[] {
  return [...Map.groupBy(listings, ({ script }) => script[key]).values()].flatMap((group) =>
    group.slice(0, 1),
  );
}

function marketsPage(listings: readonly Listing[], query: Query): object {
  const status = query.choice('status', ['unopened', ...Object.values(filterWords)]);
  const combos = query.choice('mve_filter', ['only', 'exclude']);
  const [created, closes, settled] = [
    query.window('created_ts'),
    query.window('close_ts'),
    query.window('settled_ts'),
  ];
  const asksSettled =
    query.text('min_settled_ts') !== undefined || query.text('max_settled_ts') !== undefined;
  const wanted = (listing: Listing): boolean =>
    query.allows('series_ticker', listing.script.seriesKey) &&
    query.allows('event_ticker', listing.script.eventKey) &&
    query.allows('tickers', listing.script.key) &&
    (status === undefined || filterWords[listing.status] === status) &&
    (combos === undefined || isCombo(listing) === (combos === 'only')) &&
    created(listing.script.opensAtMs) &&
    closes(closeTimeMs(listing)) &&
    (listing.settlement ? settled(listing.settlement.atMs) : !asksSettled);
  const { rows, cursor } = query.page(listings.filter(wanted));
  return { markets: rows.map(marketShape), cursor };
}
