import { ONE, type Price, type Size } from '#base/money/index.ts';
import { isPlausibleTime } from '../frames/times.ts';

const COUNT = String.raw`(?:0|[1-9]\d{0,14})`;
const DECIMALS = String.raw`\.\d{1,6}`;

// Neither captures anything: making the strings would cost more than matching does.
const UP_TO_TICKER = new RegExp(
  String.raw`\{"type":"orderbook_delta","sid":${COUNT},"seq":${COUNT},"msg":\{"market_ticker":"(?=[\w.:-]+")`,
  'y',
);
const UP_TO_PRICE = new RegExp(
  String.raw`","market_id":"[\w-]*",(?:"price":[1-9]\d?,)?"price_dollars":"(?=0${DECIMALS}",` +
    String.raw`(?:"delta":-?[1-9]\d*,)?"delta_fp":"-?\d{1,9}${DECIMALS}","side":"(?:yes|no)",` +
    String.raw`"ts":"\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(?:${DECIMALS})?Z"(?:,"ts_ms":1\d{12})?\}\}$)`,
  'y',
);

const MINUTE_LENGTH = '2026-03-14T15:30:'.length;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const UNDERSCORE = 95;
const LETTER_Y = 121;

/**
 * Reads the commonest frame of a tape straight from its text, in half the time of `JSON.parse`. Its
 * fields hold the last one read.
 */
export class DeltaText {
  marketId = '';
  isYes = false;
  price: Price = 0;
  size: Size = 0;
  atMs = 0;
  #ticker = '\n';
  #minute = '\n';
  #minuteStartMs = NaN;
  /** Just past the last number that was read. */
  #position = 0;

  /** False for any other text, for a doubtful value, and for a ticker that `marketIds` does not have yet. */
  read(text: string, marketIds: ReadonlyMap<unknown, string>): boolean {
    UP_TO_TICKER.lastIndex = 0;
    if (!UP_TO_TICKER.test(text)) return false;
    const tickerEnd = text.indexOf('"', UP_TO_TICKER.lastIndex);
    const ticker = text.slice(UP_TO_TICKER.lastIndex, tickerEnd);
    if (ticker !== this.#ticker) {
      const marketId = marketIds.get(ticker);
      if (marketId === undefined) return false;
      [this.#ticker, this.marketId] = [ticker, marketId];
    }
    UP_TO_PRICE.lastIndex = tickerEnd;
    if (!UP_TO_PRICE.test(text)) return false;

    this.price = this.#millionths(text, UP_TO_PRICE.lastIndex);
    let start = this.#position + '","delta'.length;
    start = text.charCodeAt(start) === UNDERSCORE ? start : text.indexOf('_', start);
    start += '_fp":"'.length;
    this.size =
      text.charCodeAt(start) === MINUS
        ? 0 - this.#millionths(text, start + 1)
        : this.#millionths(text, start);
    start = this.#position + '","side":"'.length;
    this.isYes = text.charCodeAt(start) === LETTER_Y;
    this.atMs = this.#timeMs(text, start + (this.isYes ? 'yes' : 'no').length + '","ts":"'.length);
    return this.price > 0 && isPlausibleTime(this.atMs);
  }

  #timeMs(text: string, start: number): number {
    const micros = this.#millionths(text, start + MINUTE_LENGTH);
    const after = this.#position + 'Z"'.length;
    if (text.charCodeAt(after) === COMMA) return Number(text.slice(after + ',"ts_ms":'.length, -2));
    const minute = text.slice(start, start + MINUTE_LENGTH);
    if (minute !== this.#minute) [this.#minute, this.#minuteStartMs] = [minute, Date.parse(`${minute}00Z`)];
    return this.#minuteStartMs + Math.floor(micros / 1000);
  }

  /** The patterns have checked its shape. */
  #millionths(text: string, start: number): number {
    let whole = 0;
    let fraction = 0;
    let placeValue = 0;
    let index = start;
    for (; ; index++) {
      const code = text.charCodeAt(index);
      const digit = code - ZERO;
      if (code === POINT) placeValue = ONE;
      else if (digit < 0 || digit > 9) break;
      else if (placeValue === 0) whole = whole * 10 + digit;
      else fraction += digit * (placeValue /= 10);
    }
    this.#position = index;
    return whole * ONE + fraction;
  }
}
