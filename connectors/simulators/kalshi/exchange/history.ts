import type { Micros } from '../../common/decimal.ts';
import { draw, type World } from '../../common/market-scripts.ts';
import { quoteAt, volumeAt } from '../../common/moving-markets.ts';
import type { Exchange, Trade } from './exchange.ts';
import { isCombo } from './listings.ts';
import type { Listing } from './state.ts';

// The past is not stored. It is read off the price paths, a minute at a time.

const minuteMs = 60_000;

export interface Minute {
  readonly bid: Micros;
  readonly ask: Micros;
  /** Some minutes have none. */
  readonly trade: Trade | undefined;
}

export interface Candle {
  readonly endMs: number;
  /** At least one. */
  readonly minutes: readonly Minute[];
}

function wasOpen(listing: Listing, startMs: number): boolean {
  const { opensAtMs, closesAtMs } = listing.script;
  return !isCombo(listing) && startMs >= opensAtMs && startMs < (listing.closedAtMs ?? closesAtMs);
}

function minuteOf(world: World, { script, serial }: Listing, startMs: number): Minute {
  const { bid, ask } = quoteAt(world, script, startMs);
  const roll = draw(world, 10, 'past trade', script.key, startMs);
  if (roll === 0) return { bid, ask, trade: undefined };
  const atMs = startMs + (serial % minuteMs);
  const trade: Trade = {
    id: `00000000-0000-4000-8000-${atMs.toString(16).padStart(12, '0')}`,
    ticker: script.key,
    takerSide: roll % 2 === 0 ? 'bid' : 'ask',
    price: roll % 2 === 0 ? ask : bid,
    count: volumeAt(world, script, startMs),
    atMs,
  };
  return { bid, ask, trade };
}

/** The finished periods that end from `fromMs` to `toMs`, both included. */
export function candlesOf(
  world: World,
  listing: Listing,
  { fromMs, toMs, periodMs }: { fromMs: number; toMs: number; periodMs: number },
): Candle[] {
  const candles: Candle[] = [];
  const lastEndMs = Math.min(toMs, Date.now(), listing.script.closesAtMs + periodMs);
  const firstEndMs = Math.ceil(Math.max(fromMs, listing.script.opensAtMs) / periodMs) * periodMs;
  for (let endMs = firstEndMs; endMs <= lastEndMs; endMs += periodMs) {
    const minutes = Array.from(
      { length: periodMs / minuteMs },
      (_, index) => endMs - periodMs + index * minuteMs,
    )
      .filter((startMs) => wasOpen(listing, startMs))
      .map((startMs) => minuteOf(world, listing, startMs));
    if (minutes.length > 0) candles.push({ endMs, minutes });
  }
  return candles;
}

/** Newest first: the real trades since this start, then those of the price paths. */
export function* tradesBefore(
  exchange: Exchange,
  listings: readonly Listing[],
  fromMs: number,
  beforeMs: number,
): Generator<Trade> {
  const isWanted = ({ atMs }: Trade): boolean => atMs >= fromMs && atMs < beforeMs;
  const tickers = new Set(listings.map(({ script }) => script.key));
  yield* exchange.tape.filter((trade) => tickers.has(trade.ticker) && isWanted(trade)).toReversed();

  const firstMs = Math.max(fromMs - minuteMs, Math.min(...listings.map(({ script }) => script.opensAtMs)));
  const lastMs = Math.min(beforeMs, exchange.startedAtMs - minuteMs);
  for (let startMs = lastMs - (lastMs % minuteMs); startMs >= firstMs; startMs -= minuteMs) {
    for (const listing of listings.filter((each) => wasOpen(each, startMs)).toReversed()) {
      const { trade } = minuteOf(exchange.state.world, listing, startMs);
      if (trade && isWanted(trade)) yield trade;
    }
  }
}
