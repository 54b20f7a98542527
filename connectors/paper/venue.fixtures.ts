import { formatPrice, formatSize, parseDecimal } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { rests } from '#markets/order.ts';
import { PaperVenue } from './venue.ts';

export const MARKET_ID = 'kalshi:A';
export const units = (amount) => parseDecimal(String(amount));

/** Reads `100@0.50 40@0.52`. */
const levelsOf = (text) =>
  text
    .split(' ')
    .filter(Boolean)
    .map((level) => level.split('@').map(units).toReversed());

/** One market, fed as an engine feeds it. Each method gives the reports that it caused, as text. */
export class Session {
  readonly board = new MarketBoard();
  readonly reports: any[] = [];
  venue;
  nowMs = 0;
  #sampled;

  constructor({ sampled = false, latencyMs, terms = {} }: any = {}) {
    this.venue = new PaperVenue(this.board, { latencyMs });
    this.#sampled = sampled;
    this.list(terms);
    this.book('100@0.48 50@0.45', '100@0.50 50@0.53');
  }

  get fills() {
    return this.reports.flatMap(({ fill }) => fill ?? []);
  }

  list(terms) {
    return this.feed({ kind: 'listed', market: marketWithDefaults(MARKET_ID, 'kalshi', terms) });
  }

  /** Reads `ioc buy 100 yes 0.50`. A resting order lasts an hour. */
  submit(id, text, progress?) {
    const [type, side, size, outcome, price] = text.split(' ');
    const expiresAtMs = rests(type) ? this.nowMs + 3_600_000 : undefined;
    const terms = {
      marketId: MARKET_ID,
      type,
      side,
      outcome,
      size: units(size),
      price: units(price),
      expiresAtMs,
    };
    this.venue.submit(id, terms, this.nowMs, progress);
    return terms;
  }

  /** Submits, and waits for it to arrive. */
  send(id, text, progress?) {
    this.submit(id, text, progress);
    return this.wait(250);
  }

  wait(ms) {
    return this.read(this.venue.advanceTo((this.nowMs += ms)));
  }

  feed(partial) {
    const event = { atMs: this.nowMs, marketId: MARKET_ID, ...partial };
    const due = this.wait(0);
    this.board.apply(event);
    return [...due, ...this.read(this.venue.observe(event))];
  }

  book(bids, asks) {
    return this.feed({
      kind: 'snapshot',
      bids: levelsOf(bids),
      asks: levelsOf(asks),
      sampled: this.#sampled,
    });
  }

  level(side, text) {
    const [[price, size]] = levelsOf(text);
    return this.feed({ kind: 'level', side, price, size });
  }

  trade(text, restingSide?) {
    const [[price, size]] = levelsOf(text);
    return this.feed({ kind: 'trade', price, size, restingSide });
  }

  read(reports) {
    this.reports.push(...reports);
    return reports.map(({ orderId, kind, fill }) =>
      fill
        ? `${orderId} ${fill.liquidity} ${formatSize(fill.size)}@${formatPrice(fill.price)}`
        : `${orderId} ${kind}`,
    );
  }
}
