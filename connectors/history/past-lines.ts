import { ONE, type Price } from '#base/money/index.ts';
import type { Level } from '#markets/book.ts';
import { DEFAULT_QUOTE_SIZE, type Market } from '#markets/market.ts';
import { snapToGrid } from '#markets/price-grid.ts';
import type { Venue } from '#markets/venues.ts';
import { headerLine } from '../recordings/vigil/header.ts';
import { candleLine, endLine, eventLine } from '../recordings/vigil/lines.ts';
import type { Catalogued, PastCandle, Span } from '../venue/connection.ts';

/** By venue and not by candle, because a Kalshi candle without quotes means that the book was empty. */
export const keepsQuotes: Readonly<Record<Venue, boolean>> = { kalshi: true, polymarket: false };

export function openingLines(market: Market, atMs: number, assumedSpread: Price | undefined): string {
  const header = keepsQuotes[market.venue]
    ? headerLine({ atMs, holds: 'quotes' })
    : headerLine({ atMs, holds: 'prices', assumedSpread });
  return header + eventLine({ kind: 'listed', atMs, marketId: market.id, market });
}

/** A result that came after the span was not yet known in it. */
export const resultIn = ({ toMs }: Span, { result }: Catalogued): Catalogued['result'] =>
  result && result.atMs <= toMs ? result : undefined;

export function endingLines(entry: Catalogued, life: Span): string {
  const result = resultIn(life, entry);
  if (!result) return endLine(life.toMs);
  return eventLine({ kind: 'settled', marketId: entry.market.id, ...result, source: 'official' });
}

/** The candles that ended after the piece's start and by its end, each once and stamped with its end. */
export function pieceLines(
  market: Market,
  { fromMs, toMs }: Span,
  candles: readonly PastCandle[],
  assumedSpread: Price | undefined,
): string {
  const inside = candles.filter(({ endMs }) => endMs > fromMs && endMs <= toMs);
  return [...new Map(inside.map((candle) => [candle.endMs, candle])).values()]
    .toSorted((a, b) => a.endMs - b.endMs)
    .map((candle) => linesOf(market, candle, assumedSpread))
    .join('');
}

const sideAt = (price: Price | undefined): Level[] =>
  price !== undefined && price > 0 && price < ONE ? [[price, DEFAULT_QUOTE_SIZE]] : [];

function linesOf(market: Market, candle: PastCandle, assumedSpread: Price | undefined): string {
  const { id: marketId, venue, grid } = market;
  const { endMs: atMs, close: price } = candle;
  const quote = (bid: Price | undefined, ask: Price | undefined): string =>
    eventLine({ kind: 'snapshot', atMs, marketId, bids: sideAt(bid), asks: sideAt(ask), sampled: true });
  if (keepsQuotes[venue]) return candleLine(marketId, candle) + quote(candle.bid, candle.ask);

  // With no size, the price cannot fill a resting order.
  const priceLine = eventLine({ kind: 'trade', atMs, marketId, price, size: 0 });
  if (assumedSpread === undefined) return priceLine;
  const half = Math.ceil(assumedSpread / 2);
  return priceLine + quote(snapToGrid(grid, price - half, 'down'), snapToGrid(grid, price + half, 'up'));
}
