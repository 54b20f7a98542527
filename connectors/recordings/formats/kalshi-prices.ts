import { OrderBook } from '#markets/book.ts';
import { isFields, type Fields } from '../../frames/fields.ts';
import { KalshiFrameMapper } from '../../kalshi/socket-frames.ts';
import type { Catalog } from '../catalog.ts';
import { located, refuseFile } from '../problems.ts';
import { readLines } from '../text/lines.ts';
import { UNTIMED, type Context } from './format.ts';
import { framesAmong } from './json-lines.ts';

const LINES_SURVEYED_MAX = 50_000;
/** A true book crosses for a message or two, rarely. A snapshot never does, so one is enough. */
const CROSSINGS_DECISIVE = 5;

/** A tape's books under one reading of its NO prices. */
class Reading {
  crossings = 0;
  sawAsk = false;
  lacksSnapshot = false;
  readonly #mapper: KalshiFrameMapper;
  readonly #books = new Map<string, OrderBook>();

  constructor(useYesPrice: boolean) {
    this.#mapper = new KalshiFrameMapper({ useYesPrice });
  }

  take(frame: Fields): void {
    for (const event of this.#mapper.map(frame, UNTIMED)) {
      if (event.kind === 'snapshot') this.#books.set(event.marketId, new OrderBook());
      else if (event.kind !== 'delta' && event.kind !== 'gap') continue;
      const book = this.#books.get(event.marketId);
      book?.apply(event);
      this.lacksSnapshot ||= book === undefined;
      if (book?.ask === undefined) continue;
      this.sawAsk = true;
      if ((book.bid ?? 0) >= book.ask) this.crossings += event.kind === 'snapshot' ? CROSSINGS_DECISIVE : 1;
    }
  }
}

/** Reads a tape both ways, until something states which is right or one way crosses the book. */
class Survey {
  readonly inNoPrices = new Reading(false);
  readonly #inYesPrices = new Reading(true);
  hasOlderDeltas = false;

  verdictAfter(frame: Fields, catalog: Catalog): boolean | undefined {
    const msg = isFields(frame.msg) ? frame.msg : {};
    const stated = statedBy(frame, msg, catalog);
    if (stated !== undefined) return stated;

    this.inNoPrices.take(frame);
    this.#inYesPrices.take(frame);
    this.hasOlderDeltas ||= frame.type === 'orderbook_delta' && msg.ts_ms === undefined;
    // The tape is about to be refused for that, and no ask comes before it.
    if (this.inNoPrices.lacksSnapshot && !this.inNoPrices.sawAsk) return false;
    const lead = this.inNoPrices.crossings - this.#inYesPrices.crossings;
    return Math.abs(lead) >= CROSSINGS_DECISIVE ? lead > 0 : undefined;
  }
}

function statedBy({ cmd, params }: Fields, msg: Fields, catalog: Catalog): boolean | undefined {
  if (cmd === 'subscribe' && isFields(params) && typeof params.use_yes_price === 'boolean') {
    return params.use_yes_price;
  }
  // Prices in whole cents are older than the flag.
  if (Array.isArray(msg.no) || typeof msg.price === 'number') return false;
  return typeof msg.market_ticker === 'string'
    ? catalog.get(`kalshi:${msg.market_ticker}`)?.useYesPrice
    : undefined;
}

/** Whether the tape was subscribed with `use_yes_price`, which its frames do not show. */
export async function findUseYesPrice(file: string, { catalog, warn }: Context): Promise<boolean> {
  const survey = new Survey();
  for await (const { first, lines } of readLines(file)) {
    if (first > LINES_SURVEYED_MAX && survey.inNoPrices.sawAsk) break;
    for (const [index, text] of lines.entries()) {
      const [frame] = framesAmong([text]);
      try {
        const verdict = isFields(frame) ? survey.verdictAfter(frame, catalog) : undefined;
        if (verdict !== undefined) return verdict;
      } catch (error) {
        throw located(error, file, first + index);
      }
    }
  }

  if (!survey.inNoPrices.sawAsk) return false;
  const fix =
    'To say which, put a markets.csv beside it with the columns ticker and use_yes_price (true or false)';
  if (!survey.hasOlderDeltas) {
    throw refuseFile(
      file,
      `its NO side may be in NO prices or in YES prices: both give a sound book. ${fix}`,
    );
  }
  warn(
    `${file}: its NO side fits NO prices and YES prices, and is read in NO prices, as older frames are. ${fix}.`,
  );
  return false;
}
