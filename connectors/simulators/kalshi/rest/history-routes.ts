import type { Route } from '../../common/routes.ts';
import { badParameter } from '../errors.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { candlesOf, tradesBefore } from '../exchange/history.ts';
import type { Listing } from '../exchange/state.ts';
import { candleShape } from '../shapes/candles.ts';
import { tradeShape } from '../shapes/markets.ts';
import { time } from '../shapes/numbers.ts';
import type { Api } from './api.ts';
import { listingOn, listingsOn, type Shelf } from './market-routes.ts';
import { ordersCutoffMs } from './portfolio-routes.ts';
import type { Query } from './query.ts';

export function historyRoutes(api: Api): Route[] {
  const { exchange } = api;
  const candlesticks = (shelf: Shelf, path: string): Route =>
    api.open(path, ({ request: { params }, query }) => ({
      ticker: params.ticker,
      candlesticks: candles(exchange, listingOn(exchange, shelf, params.ticker), shelf, query, 5_000),
    }));
  return [
    api.open('/historical/cutoff', () => ({
      market_settled_ts: time(exchange.state.cutoffMs),
      trades_created_ts: time(exchange.state.cutoffMs),
      market_positions_last_updated_ts: time(exchange.state.cutoffMs),
      orders_updated_ts: time(ordersCutoffMs(exchange)),
    })),
    candlesticks('live', '/series/:series/markets/:ticker/candlesticks'),
    candlesticks('historical', '/historical/markets/:ticker/candlesticks'),
    api.open('/markets/candlesticks', ({ query }) => {
      const tickers = query.list('market_tickers');
      if (tickers.length === 0 || tickers.length > 100)
        throw badParameter('market_tickers', 'must name 1 to 100 markets');
      const markets = listingsOn(exchange, 'live')
        .filter(({ script }) => tickers.includes(script.key))
        .map((listing) => ({
          market_ticker: listing.script.key,
          candlesticks: candles(exchange, listing, 'live', query, 10_000 / tickers.length),
        }));
      return { markets };
    }),
    api.open('/markets/trades', ({ query }) => trades(exchange, 'live', query)),
    api.open('/historical/trades', ({ query }) => trades(exchange, 'historical', query)),
  ];
}

function candles(
  exchange: Exchange,
  listing: Listing,
  shelf: Shelf,
  query: Query,
  periodsMax: number,
): object[] {
  const [fromMs, toMs] = [query.requiredInteger('start_ts') * 1_000, query.requiredInteger('end_ts') * 1_000];
  query.choice('period_interval', ['1', '60', '1440']);
  const periodMs = query.requiredInteger('period_interval') * 60_000;
  if (toMs < fromMs) throw badParameter('end_ts', 'is before start_ts');
  if ((toMs - fromMs) / periodMs > periodsMax) throw badParameter('end_ts', 'asks for too many candlesticks');
  return candlesOf(exchange.state.world, listing, { fromMs, toMs, periodMs }).map((candle) =>
    candleShape(candle, listing, shelf === 'historical'),
  );
}

function trades(exchange: Exchange, shelf: Shelf, query: Query): object {
  const { cutoffMs, listings } = exchange.state;
  const fromMs = Math.max((query.integer('min_ts') ?? 0) * 1_000, shelf === 'live' ? cutoffMs : 0);
  const beforeMs = Math.min(
    ((query.integer('max_ts') ?? Infinity) + 1) * 1_000,
    query.cursor(),
    shelf === 'live' ? Infinity : cutoffMs,
  );
  const wanted = listings.filter(({ script }) => query.allows('ticker', script.key));
  const newestFirst = tradesBefore(exchange, wanted, fromMs, beforeMs).map((trade) => ({
    trade,
    serial: trade.atMs,
  }));
  const { rows, cursor } = query.pageOfSorted(newestFirst);
  return {
    trades: rows.map(({ trade }) => ({
      ...tradeShape(trade),
      ticker: trade.ticker,
      created_time: time(trade.atMs),
    })),
    cursor,
  };
}
