import { MarketBoard } from '#markets/board.ts';
import type { OrderBook } from '#markets/book.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { isFields, type Fields } from '../../frames/fields.ts';
import { KalshiFrameMapper } from '../../kalshi/socket-frames.ts';
import { refuseFile } from '../problems.ts';
import { readLines } from '../text/lines.ts';
import { UNTIMED, type Context } from './format.ts';
import { framesAmong } from './json-lines.ts';

const FRAMES_SURVEYED_MAX = 50_000;
/** A true book crosses for a message or two, rarely. A snapshot never does, so one is enough. */
const CROSSINGS_DECISIVE = 5;

/** A tape's books under one reading of its NO prices. */
class Reading {
  crossings = 0;
  sawAsk = false;
  readonly #mapper: KalshiFrameMapper;
  readonly #board = new MarketBoard();

  constructor(useYesPrice: boolean) {
    this.#mapper = new KalshiFrameMapper({ useYesPrice });
  }

  take(frame: Fields): void {
    for (const event of this.#mapper.map(frame, UNTIMED)) {
      if (event.kind !== 'snapshot' && event.kind !== 'delta') continue;
      const { marketId, atMs } = event;
      if (event.kind === 'snapshot') {
        this.#board.apply({ kind: 'listed', atMs, marketId, market: marketWithDefaults(marketId, 'kalshi') });
      }
      const book = this.#board.apply(event)?.book;
      this.sawAsk ||= book?.ask !== undefined;
      if (book && isCrossed(book)) this.crossings += event.kind === 'snapshot' ? CROSSINGS_DECISIVE : 1;
    }
  }
}

function isCrossed({ bid, ask }: OrderBook): boolean {
  return bid !== undefined && ask !== undefined && bid >= ask;
}

/**
 * Whether the tape was subscribed with `use_yes_price`, which its frames do not show. Unless something
 * states it, the tape is read both ways until one way crosses the book.
 */
export async function findUseYesPrice(file: string, { catalog, warn }: Context): Promise<boolean> {
  const [inNoPrices, inYesPrices] = [new Reading(false), new Reading(true)];
  let hasOlderDeltas = false;
  let surveyed = 0;

  for await (const { lines } of readLines(file)) {
    for (const frame of framesAmong(lines)) {
      if (!isFields(frame)) continue;
      const msg = isFields(frame.msg) ? frame.msg : {};
      const ticker = typeof msg.market_ticker === 'string' ? msg.market_ticker : '';
      const stated = statedBy(frame, msg) ?? catalog.get(`kalshi:${ticker}`)?.useYesPrice;
      if (stated !== undefined) return stated;
      try {
        inNoPrices.take(frame);
        inYesPrices.take(frame);
      } catch {
        // Reading the tape in earnest stops at this frame, and names its line.
        return false;
      }
      const lead = inNoPrices.crossings - inYesPrices.crossings;
      if (Math.abs(lead) >= CROSSINGS_DECISIVE) return lead > 0;
      hasOlderDeltas ||= frame.type === 'orderbook_delta' && msg.ts_ms === undefined;
    }
    surveyed += lines.length;
    if (surveyed > FRAMES_SURVEYED_MAX) break;
  }

  if (!inNoPrices.sawAsk) return false;
  const fix = 'Say which in a use_yes_price column (true or false) of a markets.csv beside it';
  if (!hasOlderDeltas) {
    throw refuseFile(
      file,
      `its NO side may be in NO prices or in YES prices, and both give a sound book. ${fix}`,
    );
  }
  warn(
    `${file}: its NO side is taken to be in NO prices, as older Kalshi frames are, not YES prices. ${fix}.`,
  );
  return false;
}

function statedBy({ cmd, params }: Fields, msg: Fields): boolean | undefined {
  if (cmd === 'subscribe' && isFields(params) && typeof params.use_yes_price === 'boolean') {
    return params.use_yes_price;
  }
  // Prices in whole cents are older than the flag.
  return Array.isArray(msg.no) || (msg.side === 'no' && typeof msg.price === 'number') ? false : undefined;
}
